package definition

import (
	"maps"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// Together returns resources and data sources in one map, by the names that a provider knows them by.
func Together[T any](resources, dataSources map[string]T) map[string]T {
	all := make(map[string]T, len(resources)+len(dataSources))
	maps.Copy(all, resources)
	for name, v := range dataSources {
		all[fieldspec.DataPrefix+name] = v
	}
	return all
}

// All returns the resources and the data sources.
func (c Config) All() map[string]Resource {
	return Together(c.Resources, c.DataSources)
}

// SectionOf returns the key of typedref.yaml that has a resource or a data source, and its own key there.
func SectionOf(name string) (section, key string) {
	if fieldspec.IsDataSource(name) {
		return "dataSources", fieldspec.TypeName(name)
	}
	return "resources", name
}
