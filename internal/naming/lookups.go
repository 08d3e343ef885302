package naming

import (
	"maps"
	"slices"
)

const lookupSuffix = "Lookup"

// Lookups names each data source, and takes the names that the resources have got.
//
// One is named after the resource of its name, or else as such a resource would be. That opens no group: without
// one of the resources' it goes to the root group, with its service's words.
func Lookups(prefix string, dataSources []string, resources map[string]Name) map[string]Name {
	groups := map[string]bool{}
	for _, n := range resources {
		groups[n.Group] = true
	}
	all := slices.AppendSeq(slices.Clone(dataSources), maps.Keys(resources))
	slices.Sort(all)
	asResources := Choose(prefix, slices.Compact(all))

	names := map[string]Name{}
	for _, dataSource := range dataSources {
		n, hasResource := resources[dataSource]
		if !hasResource {
			n = asResources[dataSource]
		}
		if !groups[n.Group] {
			n.Kind, n.Group = n.LongKind, ""
		}
		names[dataSource] = Name{Kind: n.Kind + lookupSuffix, Group: n.Group, LongKind: n.LongKind + lookupSuffix}
	}
	numberTwins(names, resources, len(resources) > catalogueSize)
	return names
}
