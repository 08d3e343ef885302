package scaffold

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/project/edit"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/progress"
)

// additions returns what `new` would have written for all that a schema has gained. A provider that has
// only some of the resources, or of the data sources, gets no more of those: leftOut lists them.
func additions(c project.Config, old, next project.Schema, notes io.Writer) (keys []edit.Key, leftOut []string, _ error) {
	listed, had := c.All(), old.All()
	var gained []string
	isPartial := map[bool]bool{}
	for _, name := range slices.Sorted(maps.Keys(next.All())) {
		_, isListed := listed[name]
		switch {
		case isListed:
		case had[name] == nil:
			gained = append(gained, name)
		default:
			isPartial[fieldspec.IsDataSource(name)], isPartial[true] = true, true
		}
	}

	var named map[string]project.Resource
	if slices.ContainsFunc(gained, func(name string) bool { return !isPartial[fieldspec.IsDataSource(name)] }) {
		start, err := project.Starter(next, c.Module, c.Provider)
		if err != nil {
			return nil, nil, err
		}
		named = start.Config.All()
	}
	taken := slices.Collect(maps.Values(project.New(c, next).Provider().Resources))
	for _, name := range gained {
		r := named[name]
		isTaken := func(other *config.Resource) bool {
			return strings.EqualFold(other.Kind, r.Kind) && other.ShortGroup == *r.ShortGroup
		}
		if isPartial[fieldspec.IsDataSource(name)] || slices.ContainsFunc(taken, isTaken) {
			leftOut = append(leftOut, fmt.Sprintf("- `%s`", name))
		} else {
			keys = append(keys, resourceKeys(name, r)...)
		}
	}

	// What the author has left open of an older setting would change the CRD.
	known := definition.Settings(c, old.Settings).Cluster.Resources[definition.SettingsName]
	isNew := func(path string) bool {
		return known == nil || tfschema.Find(known.TerraformResource, tfschema.Generated, path) == nil
	}
	return append(keys, Config{Notes: progress.On(notes)}.settingKeys(c, next, isNew)...), leftOut, nil
}

func resourceKeys(name string, r project.Resource) []edit.Key {
	section, key := definition.SectionOf(name)
	at := func(path ...string) []string { return append([]string{section, key}, path...) }
	keys := []edit.Key{{Path: at("kind"), Value: r.Kind}, {Path: at("shortGroup"), Value: *r.ShortGroup}}
	for _, path := range slices.Sorted(maps.Keys(r.Fields)) {
		setting, value := project.StartSetting(r.Fields[path])
		keys = append(keys, edit.Key{Path: at("fields", path, setting), Value: value, Bool: value == "true"})
	}
	return keys
}
