package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/suggest"
	"github.com/typedref/typedref/pkg/types"
)

// split is the entry that is held out by halves: it is most of the corpus.
const split = "aws"

// An outcome is a field that has a known reference, a suggestion or both.
type outcome struct {
	entry, resource, path string
	// target and source are the known reference's. It is published, or only
	// wanted: in the entry's config and not in published.tsv.
	target, source    string
	published, wanted bool
	numeric           bool
	suggested         []suggest.Suggestion
}

func measure(dir string) ([]outcome, error) {
	entry := filepath.Base(dir)
	c, err := project.ReadConfig(filepath.Join(dir, "typedref.yaml"))
	if err != nil {
		return nil, errors.Wrap(err, "set TYPEDREF_CORPUS to the corpus")
	}
	s, err := project.ReadSchema(filepath.Join(dir, "schema.json"), project.Pick{Provider: c.Provider})
	if err != nil {
		return nil, err
	}
	fields := map[[2]string]*outcome{}
	at := func(resource, path string) *outcome {
		key := [2]string{resource, types.Normalize(path)}
		if fields[key] == nil {
			fields[key] = &outcome{entry: entry, resource: key[0], path: key[1]}
		}
		return fields[key]
	}

	for name, r := range c.Resources {
		for path, ref := range r.References {
			o := at(name, path)
			o.target, o.wanted = ref.TerraformName, true
			if ref.Attribute != nil {
				o.source = *ref.Attribute
			}
		}
		r.References = nil
		c.Resources[name] = r
	}
	rows, err := readPublished(filepath.Join(dir, "published.tsv"))
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		o := at(row[0], row[1])
		o.target, o.source, o.published, o.wanted = row[2], row[4], true, false
	}

	p := project.New(c, s)
	if err := p.Diagnostics.Err(); err != nil {
		return nil, err
	}
	for _, suggestion := range suggest.References(p.Provider()) {
		o := at(suggestion.Resource, suggestion.Path)
		o.suggested = append(o.suggested, suggestion)
	}

	var out []outcome
	for _, key := range slices.SortedFunc(maps.Keys(fields), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		o := fields[key]
		r := p.Provider().Resources[o.resource]
		if r == nil {
			return nil, errors.Errorf("%s: published.tsv has %s, and the config does not", entry, o.resource)
		}
		f, err := types.Of(nil, r).Lookup(o.path)
		if err != nil {
			return nil, errors.Wrap(err, o.resource)
		}
		o.numeric = f.Go.Elem == types.Float64
		out = append(out, *o)
	}
	return out, nil
}

// readPublished returns rows of resource, path, target, Go type and source.
func readPublished(path string) ([][]string, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Only read.
	r := csv.NewReader(f)
	r.Comma, r.FieldsPerRecord = '\t', 5
	rows, err := r.ReadAll()
	return rows[min(1, len(rows)):], errors.Wrap(err, path)
}

// heldOut reports whether the rules were written without a look at the field.
func (o outcome) heldOut() bool {
	if o.entry == split {
		service, _, _ := strings.Cut(strings.TrimPrefix(o.resource, split+"_"), "_")
		return crc32.ChecksumIEEE([]byte(service))%2 == 1
	}
	return !slices.Contains([]string{"datadog", "digitalocean", "github", "hcloud", "linode"}, o.entry)
}

func (o outcome) correct() bool { return len(o.suggested) > 0 && o.suggested[0].Target == o.target }

// sameSource counts id as the external name, which it is in typedref.yaml.
func (o outcome) sameSource() bool {
	return cmp.Or(o.suggested[0].Attribute, "id") == cmp.Or(strings.Replace(o.source, "external-name", "id", 1), "id")
}

func (o outcome) String() string {
	verdict := "wrong"
	switch {
	case o.target == "":
		verdict = "unpublished"
	case len(o.suggested) == 0:
		verdict = "missed"
	case o.correct():
		verdict = "right"
	}
	var answer []string
	for _, s := range o.suggested {
		answer = append(answer, fmt.Sprintf("%s %.2f", strings.TrimSuffix(s.Target+"."+s.Attribute, "."), s.Confidence))
	}
	return strings.Join([]string{verdict, o.resource, o.path, o.target, o.source, strings.Join(answer, ", ")}, "\t")
}

// A tally counts fields. All but unpublished count published ones only.
type tally struct {
	published, answered, correct int
	// offered counts a target that is anywhere among a field's suggestions.
	offered int
	// comparable counts the correct answers whose published source is known.
	comparable, sameSource int
	unpublished            int
}

func count(all []outcome, keep func(outcome) bool) tally {
	var t tally
	add := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, o := range all {
		switch {
		case !keep(o):
		case !o.published:
			add(&t.unpublished, len(o.suggested) > 0)
		default:
			t.published++
			add(&t.answered, len(o.suggested) > 0)
			add(&t.correct, o.correct())
			add(&t.offered, slices.ContainsFunc(o.suggested, func(s suggest.Suggestion) bool { return s.Target == o.target }))
			add(&t.comparable, o.correct() && o.source != "custom")
			add(&t.sameSource, o.correct() && o.source != "custom" && o.sameSource())
		}
	}
	return t
}
