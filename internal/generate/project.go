package generate

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/pluginfields"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// OfProject returns a run as typedref.yaml asks for it.
func OfProject(p *project.Project) Config {
	c := Config{Cluster: p.Cluster, Namespaced: p.Namespaced}
	c.AddProject(p)
	return c
}

// AddProject adds what typedref.yaml asks for, and takes back nothing that c has.
func (c *Config) AddProject(p *project.Project) {
	c.Project, c.CRDs, c.Standalone = p, true, true
	c.PlanOptions = append(c.PlanOptions, project.PlanOptions(p.Config)...)
	c.HooksOff = append(c.HooksOff, p.Config.WithoutHooks...)
	c.Follow = c.Follow || p.Config.Follow
	c.OrderDeletion = c.OrderDeletion || p.Config.OrderDeletion
	c.RequireReferences = c.RequireReferences || p.Config.RequireReferences
	c.ManifestReferences = c.ManifestReferences || p.Config.ManifestReferences
}

// PlanAlone plans a project without its tree. It takes the scope that has the
// longer names, since the two differ in no more.
func (c Config) PlanAlone() *reference.Plan {
	return c.finishPlan(reference.NewPlan(cmp.Or(c.Namespaced, c.Cluster), c.PlanOptions...))
}

// finishPlan adds what the hooks and the project have to say.
func (c Config) finishPlan(plan *reference.Plan) *reference.Plan {
	plan = plan.With(c.checkHooks(plan)...)
	if c.Project != nil {
		plan = plan.With(c.Project.Diagnostics...)
	}
	if c.isWhole() {
		settings := c.settingsPlan()
		plan = plan.With(settings.Diagnostics()...).With(pluginfields.Check(c.Project, settings)...)
	}
	return plan
}

// isWhole reports whether the provider gets a ProviderConfig, a main and examples.
func (c Config) isWhole() bool {
	return c.Project != nil && c.Project.Settings != nil
}

func (c Config) settingsPlan() *reference.Plan {
	return reference.NewPlan(c.Project.Settings, c.PlanOptions...)
}

func (c Config) whole() *upjetgen.Whole {
	if !c.isWhole() {
		return nil
	}
	w := &upjetgen.Whole{
		Settings: c.Project.Settings, SettingsPlan: c.settingsPlan(), Fields: c.Project.Config.Plugin.FieldsByPath(),
		Config: c.Project.Text, Schemas: map[string]json.RawMessage{}, NamespaceSelector: c.Project.Config.NamespaceSelector,
	}
	schemas := c.Project.Schema.All()
	for name := range c.Project.Config.All() {
		w.Schemas[name] = schemas[name]
	}
	return w
}

// readDirect takes the schema of a provider that is configured in Go from where upjet's template has it.
func (c Config) readDirect() (*upjetgen.Direct, error) {
	switch {
	case c.isWhole():
		s := c.Project.Schema
		return &upjetgen.Direct{Version: c.Project.Config.Plugin.Version, Settings: s.Settings, Resources: s.All()}, nil
	case !c.Direct:
		return nil, c.refuseDataSources()
	case c.Project != nil:
		return &upjetgen.Direct{Resources: c.Project.Schema.All()}, nil
	}
	s, err := project.ReadSchema(filepath.Join(c.Root, project.SchemaFile), project.Pick{})
	return &upjetgen.Direct{Resources: s.All()}, errors.Wrap(err, "pipeline.Direct needs the plugin's schema in "+project.SchemaFile)
}

// refuseDataSources is for a provider that does not talk to its plugin itself.
func (c Config) refuseDataSources() error {
	fix := "pass pipeline.Direct() to the pipeline, or remove the data source"
	if c.Project != nil {
		fix = "add the key plugin to the config, as typedref new does, or remove dataSources"
	}
	for _, s := range layout.Scopes(c.Cluster, c.Namespaced) {
		for _, name := range slices.Sorted(maps.Keys(s.Provider.Resources)) {
			if fieldspec.IsDataSource(name) {
				return errors.Errorf("%s is a data source, which only a provider that talks to its plugin directly can read: %s", name, fix)
			}
		}
	}
	return nil
}
