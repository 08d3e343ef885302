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

// A Start is a config that has every resource and data source of a schema, and passes plan.
type Start struct {
	Config Config
	// Notes say what was renamed or folded, a line each.
	Notes []string
}

// Starter names each as package naming does, unless that name cannot work.
func Starter(s Schema, module, provider string) (Start, error) {
	resources, dataSources := slices.Sorted(maps.Keys(s.Resources)), slices.Sorted(maps.Keys(s.DataSources))
	names := resources
	if len(names) == 0 {
		names = dataSources
	}
	if len(names) == 0 {
		return Start{}, errors.Errorf("the provider %s has no resources", s.Address)
	}
	prefix, _, _ := strings.Cut(names[len(names)/2], "_")
	start := Start{Config: Config{
		Prefix: prefix, Module: module, Provider: provider, Scopes: []string{definition.ScopeCluster},
		Resources: map[string]Resource{}, DataSources: map[string]Resource{},
	}}

	// The resources come first and then stay, so that no data source has a say in their names.
	chosen := naming.Choose(prefix, resources)
	if err := start.add(s, chosen); err != nil {
		return Start{}, err
	}
	for name, r := range start.Config.Resources {
		chosen[name] = naming.Name{Kind: r.Kind, Group: *r.ShortGroup, LongKind: chosen[name].LongKind}
	}
	if err := start.add(s, definition.Together(nil, naming.Lookups(prefix, dataSources, chosen))); err != nil {
		return Start{}, err
	}

	start.Config.Scopes = []string{definition.ScopeCluster, definition.ScopeNamespaced}
	slices.Sort(start.Notes)
	return start, nil
}

// add puts some resources or data sources into the config, and changes no others.
func (s *Start) add(schema Schema, chosen map[string]naming.Name) error {
	if len(chosen) == 0 {
		return nil
	}
	for name, n := range chosen {
		s.set(name, Resource{Kind: n.Kind, ShortGroup: &n.Group})
	}
	if problems := checkConfig(s.Config); len(problems) > 0 {
		return errors.New(strings.Join(problems, "\n"))
	}
	p := New(s.Config, schema)
	if err := p.Diagnostics.Err(); err != nil {
		return err
	}
	notes, plan := p.mend(chosen)
	if err := plan.Err(); err != nil {
		return err
	}

	for _, f := range plan.Fields() {
		if _, isNew := chosen[f.Resource]; isNew && f.Name != "" {
			notes = append(notes, fmt.Sprintf("%s: %s is named %s, since %s", f.Resource, f.Path, f.Name, f.Reason))
		}
	}
	for name := range chosen {
		r := p.Cluster.Resources[name]
		for _, path := range crdsize.Of(r, plan.Changes(name)).Fold {
			fieldspec.Edit(r, path, func(s *fieldspec.Setting) { s.Type = fieldspec.TypeJSON })
			notes = append(notes, fmt.Sprintf("%s: %s is folded into JSON, since the CRD would be too large to install", name, path))
		}
		fields := map[string]definition.Field{}
		for path, setting := range fieldspec.Settings(r) {
			fields[path] = definition.Field{Setting: setting}
		}
		s.set(name, Resource{Kind: r.Kind, ShortGroup: &r.ShortGroup, Fields: fields})
	}
	s.Notes = append(s.Notes, notes...)
	return nil
}

func (s *Start) set(name string, r Resource) {
	if fieldspec.IsDataSource(name) {
		s.Config.DataSources[fieldspec.TypeName(name)] = r
	} else {
		s.Config.Resources[name] = r
	}
}

// YAML returns the config as typedref.yaml.
func (s Start) YAML() string {
	var b strings.Builder
	c := s.Config
	fmt.Fprintf(&b, "prefix: %s\nmodule: %s\n", scalar(c.Prefix), scalar(c.Module))
	if c.Provider != "" {
		fmt.Fprintf(&b, "provider: %s\n", scalar(c.Provider))
	}
	writeSection(&b, "resources", c.Resources)
	writeSection(&b, "dataSources", c.DataSources)
	return b.String()
}

func writeSection(b *strings.Builder, key string, section map[string]Resource) {
	if len(section) > 0 {
		b.WriteString(key + ":\n")
	}
	for _, n := range slices.Sorted(maps.Keys(section)) {
		r := section[n]
		fmt.Fprintf(b, "  %s:\n    kind: %s\n    shortGroup: %s\n", scalar(n), scalar(r.Kind), scalar(*r.ShortGroup))
		if len(r.Fields) > 0 {
			b.WriteString("    fields:\n")
		}
		for _, path := range slices.Sorted(maps.Keys(r.Fields)) {
			key, value := StartSetting(r.Fields[path])
			fmt.Fprintf(b, "      %s: {%s: %s}\n", scalar(path), key, value)
		}
	}
}

// StartSetting returns the one key that Starter has given a field.
func StartSetting(f definition.Field) (key, value string) {
	switch {
	case f.Omit:
		return "omit", "true"
	case f.Sensitive != nil:
		return "sensitive", "true"
	}
	return "type", fieldspec.TypeJSON
}

var plainScalar = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

func scalar(text string) string {
	if plainScalar.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	quoted, _ := json.Marshal(text) // A JSON string is a YAML string.
	return string(quoted)
}
