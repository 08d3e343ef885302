package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/naming"
	"github.com/typedref/typedref/internal/schema/crdsize"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A Start is a config that has every resource of a schema, and passes plan.
type Start struct {
	Config Config
	// Notes say what was renamed or folded, a line each.
	Notes []string
}

// Starter names each resource as package naming does, unless that name cannot work.
func Starter(s Schema, module, provider string) (Start, error) {
	names := slices.Sorted(maps.Keys(s.Resources))
	if len(names) == 0 {
		return Start{}, errors.Errorf("the provider %s has no resources", s.Address)
	}
	prefix, _, _ := strings.Cut(names[len(names)/2], "_")
	c := Config{
		Prefix: prefix, Module: module, Provider: provider, Scopes: []string{definition.ScopeCluster}, Resources: map[string]Resource{},
	}
	chosen := naming.Choose(prefix, names)
	for n, name := range chosen {
		c.Resources[n] = Resource{Kind: name.Kind, ShortGroup: &name.Group}
	}
	if problems := checkConfig(c); len(problems) > 0 {
		return Start{}, errors.New(strings.Join(problems, "\n"))
	}
	p := New(c, s)
	if err := p.Diagnostics.Err(); err != nil {
		return Start{}, err
	}
	notes, plan := p.mend(chosen)
	if err := plan.Err(); err != nil {
		return Start{}, err
	}
	for _, f := range plan.Fields() {
		if f.Name != "" {
			notes = append(notes, fmt.Sprintf("%s: %s is named %s, since %s", f.Resource, f.Path, f.Name, f.Reason))
		}
	}
	for _, n := range names {
		r := p.Cluster.Resources[n]
		for _, path := range crdsize.Of(r, plan.Changes(n)).Fold {
			fieldspec.Edit(r, path, func(s *fieldspec.Setting) { s.Type = fieldspec.TypeJSON })
			notes = append(notes, fmt.Sprintf("%s: %s is folded into JSON, since the CRD would be too large to install", n, path))
		}
		fields := map[string]definition.Field{}
		for path, setting := range fieldspec.Settings(r) {
			fields[path] = definition.Field{Setting: setting}
		}
		c.Resources[n] = Resource{Kind: r.Kind, ShortGroup: &r.ShortGroup, Fields: fields}
	}
	c.Scopes = []string{definition.ScopeCluster, definition.ScopeNamespaced}
	slices.Sort(notes)
	return Start{Config: c, Notes: notes}, nil
}

// YAML returns the config as typedref.yaml.
func (s Start) YAML() string {
	var b strings.Builder
	c := s.Config
	fmt.Fprintf(&b, "prefix: %s\nmodule: %s\n", scalar(c.Prefix), scalar(c.Module))
	if c.Provider != "" {
		fmt.Fprintf(&b, "provider: %s\n", scalar(c.Provider))
	}
	b.WriteString("resources:\n")
	for _, n := range slices.Sorted(maps.Keys(c.Resources)) {
		r := c.Resources[n]
		fmt.Fprintf(&b, "  %s:\n    kind: %s\n    shortGroup: %s\n", scalar(n), scalar(r.Kind), scalar(*r.ShortGroup))
		if len(r.Fields) > 0 {
			b.WriteString("    fields:\n")
		}
		for _, path := range slices.Sorted(maps.Keys(r.Fields)) {
			setting := "type: json"
			if f := r.Fields[path]; f.Omit {
				setting = "omit: true"
			} else if f.Sensitive != nil {
				setting = "sensitive: true"
			}
			fmt.Fprintf(&b, "      %s: {%s}\n", scalar(path), setting)
		}
	}
	return b.String()
}

var plainScalar = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

func scalar(text string) string {
	if plainScalar.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	quoted, _ := json.Marshal(text) // A JSON string is a YAML string.
	return string(quoted)
}
