package generate

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/generate/upgrade"
	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/schemafile"
	"github.com/typedref/typedref/pkg/types/reference"
)

// ReadLock returns nil for a tree that has none.
func ReadLock(root string) (upgrade.Lock, error) {
	text, err := project.ReadText(filepath.Join(root, layout.Lock))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	lock, err := upgrade.ParseLock(text)
	return lock, errors.Wrap(err, layout.Lock)
}

// originals returns the schemas as the plugin has them. Without a file of those, an author's edit cannot be told from the plugin's.
func (in input) originals() map[string]json.RawMessage {
	if in.Project != nil {
		all := in.Project.Schema.All()
		all[definition.SettingsName] = in.Project.Schema.Settings
		return all
	}
	s, _ := project.ReadSchema(filepath.Join(in.Root, project.SchemaFile), project.Pick{})
	return s.All()
}

// A locked is a resource of any scope, which are alike in their schemas.
type locked struct {
	*upgrade.Resource
	config *config.Resource
	plan   *reference.Plan
}

func (in input) makeLock(ctx context.Context, plans []*reference.Plan, originals map[string]json.RawMessage) (upgrade.Lock, error) {
	all := in.lockedResources(plans)
	lock, names := upgrade.Lock{}, slices.Sorted(maps.Keys(all))
	steps := make([]func() map[string]upgrade.Field, len(names))
	for i, name := range names {
		steps[i] = func() map[string]upgrade.Field {
			r := all[name].config
			original := r.TerraformResource

			// A resource that runs in process has the schema of its Go module, whatever the file says.
			isLinked := r.ShouldUseTerraformPluginSDKClient() || r.ShouldUseTerraformPluginFrameworkClient()
			if mayBeEdited := in.Project == nil || in.Project.HasConfigurators; mayBeEdited && !isLinked {
				if converted, err := schemafile.Convert(name, originals[name], true); err == nil {
					original = converted
				}
			}
			return upgrade.Describe(original, r, all[name].plan.Changes(name))
		}
	}
	fields, err := inParallel(ctx, in, "the schema's lock", steps)
	for i, name := range names {
		all[name].Fields, lock[name] = fields[i], all[name].Resource
	}
	return lock, err
}

func (in input) lockedResources(plans []*reference.Plan) map[string]locked {
	all := map[string]locked{}
	add := func(name string, r *config.Resource, plan *reference.Plan, kind string, versions ...string) {
		if r == nil || r.TerraformResource == nil {
			return // The Plan reports it.
		}
		if _, known := all[name]; !known {
			all[name] = locked{Resource: &upgrade.Resource{Versions: []string{r.Version}}, config: r, plan: plan}
		}
		l := all[name]
		l.Kinds = append(l.Kinds, kind)
		l.Versions = append(l.Versions, slices.DeleteFunc(versions, func(v string) bool { return slices.Contains(l.Versions, v) })...)
	}

	for i, s := range in.scopes {
		for name, r := range s.Provider.Resources {
			if r == nil {
				continue
			}
			add(name, r, plans[i], r.Kind+"."+layout.Group(s.Provider, r), in.inv.frozenVersions(s, r)...)
		}
		if in.isWhole() {
			settings := in.Project.Settings.Resources[definition.SettingsName]
			add(definition.SettingsName, settings, in.settingsPlan(), "ProviderConfig."+s.Provider.RootGroup)
			if s.Provider == in.Namespaced {
				add(definition.SettingsName, settings, nil, "ClusterProviderConfig."+s.Provider.RootGroup)
			}
		}
	}
	if settings, ok := all[definition.SettingsName]; ok && in.isWhole() {
		settings.Versions = []string{upjetgen.ConfigVersion}
	}
	return all
}
