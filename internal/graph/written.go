package graph

import (
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/project"
)

// Written is one target of a reference that is written in a manifest.
type Written struct {
	from, to node
	field    string
}

// ReadManifests returns the references that a YAML file's objects have in
// spec.references. The providers are those of the scopes, and may be nil.
func ReadManifests(text []byte, providers ...*config.Provider) ([]Written, error) {
	manifests, err := parseManifests(text)
	if err != nil {
		return nil, err
	}

	var scopes []scope
	for _, p := range providers {
		if p != nil {
			scopes = append(scopes, scopeOf(p))
		}
	}

	var all []Written
	for _, m := range manifests {
		if m.references == nil {
			continue
		}
		i := slices.IndexFunc(scopes, func(s scope) bool { return s.hasGroup(m.group) })
		if i < 0 {
			continue
		}

		written, err := scopes[i].writtenIn(m)
		if err != nil {
			return nil, err
		}
		all = append(all, written...)
	}
	return all, nil
}

func (s scope) writtenIn(m manifest) ([]Written, error) {
	from, known := s[m.kind][m.group]
	if !known {
		return nil, errors.Wrapf(s.unknown(m.kind+"."+m.group), "line %d", m.line)
	}
	from.namespace, from.object = m.namespace, m.name

	references, err := project.Decode[[]writtenReference](m.references)
	if err != nil {
		return nil, err
	}

	var written []Written
	for i, r := range references {
		line := m.references.Content[i].Line
		if r.Field == "" || len(r.From) == 0 {
			return nil, errors.Errorf("line %d: a reference needs a field, and at least one target in from", line)
		}

		for _, t := range r.From {
			if t.Kind == "" {
				return nil, errors.Errorf("line %d: a target needs a kind", line)
			}
			to, err := s.target(t.Kind, m.group)
			if err != nil {
				return nil, errors.Wrapf(err, "line %d", line)
			}
			to.namespace, to.object = m.namespace, t.Name
			written = append(written, Written{from: from, to: to, field: r.Field})
		}
	}
	return written, nil
}

// link goes from object to object, since two monitors in a row are no cycle.
// An object waits for each of its targets, and a selector's may be any object.
func (w Written) link() link {
	return link{from: w.from, to: w.to, field: &source{
		text:    escape(w.field) + ": in a manifest",
		written: true,
		waits:   w.from.object != "" && w.to.object != "",
	}}
}
