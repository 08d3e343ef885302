package project

import (
	"fmt"
	"maps"
	"slices"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// checkDataSources finds those that are in the wrong place, or have a key that is about writing.
func checkDataSources(c Config) (problems []string) {
	add := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	for _, name := range slices.Sorted(maps.Keys(c.Resources)) {
		if fieldspec.IsDataSource(name) {
			add("resources has %s, which is a data source: move it to dataSources, as %s", name, fieldspec.TypeName(name))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(c.DataSources)) {
		if fieldspec.IsDataSource(name) {
			add("dataSources has %s, and only references use that prefix: write %s", name, fieldspec.TypeName(name))
		}
		for _, key := range keysOfResources(c.DataSources[name]) {
			add("the data source %s has %s, and it only reads: remove that key", name, key)
		}
	}
	return problems
}

// keysOfResources returns those that are set and mean nothing for a data source.
func keysOfResources(r Resource) (keys []string) {
	if r.ExternalName != (definition.ExternalName{}) {
		keys = append(keys, "externalName")
	}
	fillsSpec := func(f definition.Field) bool { return f.LateInit != nil }
	if r.LateInit != nil || slices.ContainsFunc(slices.Collect(maps.Values(r.Fields)), fillsSpec) {
		keys = append(keys, "lateInit")
	}
	if r.Replace {
		keys = append(keys, "replace")
	}
	return keys
}
