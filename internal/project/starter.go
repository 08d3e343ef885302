package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/schema/crdsize"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A Start is a config that has every resource of a schema, and passes plan.
type Start struct {
	Config Config
	// Notes say what was renamed or folded, a line each.
	Notes []string
}

// Starter names each resource as upjet does, unless that name cannot work.
func Starter(s Schema, module, provider string) (Start, error) {
	names := slices.Sorted(maps.Keys(s.Resources))
	if len(names) == 0 {
		return Start{}, errors.Errorf("the provider %s has no resources", s.Address)
	}
	prefix, _, _ := strings.Cut(names[len(names)/2], "_")
	c := Config{
		Prefix: prefix, Module: module, Provider: provider, Scopes: []string{definition.ScopeCluster}, Resources: map[string]Resource{},
	}
	for _, n := range names {
		c.Resources[n] = Resource{}
	}
	if problems := checkConfig(c); len(problems) > 0 {
		return Start{}, errors.New(strings.Join(problems, "\n"))
	}
	p := New(c, s)
	if err := p.Diagnostics.Err(); err != nil {
		return Start{}, err
	}
	notes, plan := p.mend()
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

// mend tries other names for what the Plan refuses, until it refuses nothing.
// Asking it keeps the rules for names in one place.
func (p *Project) mend() (notes []string, plan *reference.Plan) {
	type attempt struct {
		kind, group, why string
		count            int
	}
	tried := map[string]*attempt{}
	const rounds = 8 // A new name can clash with another resource's, which then moves.
	for range rounds {
		plan = reference.NewPlan(p.Cluster)
		if plan.Err() == nil {
			break
		}
		moved := map[string]bool{}
		for _, d := range plan.Diagnostics() {
			r := p.Cluster.Resources[d.Resource]
			why, _, _ := strings.Cut(d.Message, ": ")
			switch {
			case r == nil || d.Severity != reference.Error:
			case d.Path != "":
				notes = append(notes, p.mendField(d, why))
			case !moved[r.Name]:
				moved[r.Name] = true
				a := cmp.Or(tried[r.Name], &attempt{kind: r.Kind, group: r.ShortGroup, why: why})
				tried[r.Name] = a
				if strings.HasPrefix(d.Message, "its group") {
					r.ShortGroup = strings.ToLower(camel(r.ShortGroup, 40)) + "group"
				} else {
					r.Kind, a.count = otherKind(strings.TrimPrefix(r.Name, p.Config.Prefix+"_"), a.count), a.count+1
				}
			}
		}
	}
	for n, a := range tried {
		r := p.Cluster.Resources[n]
		notes = append(notes, fmt.Sprintf("%s: named %s in the group %s, since %s", n, r.Kind, r.ShortGroup, a.why))
	}
	return notes, plan
}

// mendField deals with a name that no struct tag can hold, and with a tuple that
// has a secret inside.
func (p *Project) mendField(d reference.Diagnostic, why string) (note string) {
	done := "omitted"
	edit := func(s *fieldspec.Setting) { *s = fieldspec.Setting{Omit: true} }
	if strings.Contains(d.Message, "set sensitive") {
		done, edit = "made sensitive", func(s *fieldspec.Setting) { s.Sensitive = new(true) }
	}
	fieldspec.Edit(p.Cluster.Resources[d.Resource], d.Path, edit)
	return fmt.Sprintf("%s: %q is %s, since %s", d.Resource, d.Path, done, why)
}

// otherKind starts with the whole name. Upjet's kind drops the word that became
// the group, and may then clash or be a Go keyword.
func otherKind(resource string, attempt int) string {
	const longest = 59
	switch attempt {
	case 0:
		return camel(resource, len(resource))
	case 1:
		return camel(resource, len(resource)) + "Resource"
	}
	return fmt.Sprintf("%sX%08x", camel(resource, longest-10), crc32.ChecksumIEEE(fmt.Append(nil, resource, attempt)))
}

func camel(snake string, most int) string {
	text := name.NewFromSnake(snake).Camel
	if text == "" || text[0] < 'A' || text[0] > 'Z' {
		text = "X" + text
	}
	return text[:min(len(text), most+1)]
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
