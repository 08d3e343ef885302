package converge

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/object"
)

// Digests returns a checksum for each attribute that the spec has, given those of what its references fill. No secret goes into them.
func Digests(tr resource.Terraformed, referenced map[string]string) map[string]uint64 {
	digests, root := map[string]uint64{}, object.Root(tr)
	for f := range root.ForProvider().Fields() {
		attribute, initial := f.Name(object.InTerraform), root.InitProvider().GoField(f.StructField().Name)
		if attribute == "" || (f.IsZero() && initial.IsZero()) {
			continue
		}
		// A change of initProvider's value is no edit, but its removal is.
		sum := fnv.New64a()
		_ = json.NewEncoder(sum).Encode([]any{f.Value().Interface(), initial.IsZero()}) // The object was decoded from JSON.
		digests[attribute] = sum.Sum64()
	}
	for attribute, text := range referenced {
		sum := fnv.New64a()
		_, _ = fmt.Fprint(sum, digests[attribute], text) // A hash takes all.
		digests[attribute] = sum.Sum64()
	}
	return digests
}

// Edited returns the attributes in which two sets of Digests differ.
func Edited(before, now map[string]uint64) []string {
	all := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(now)))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(attribute string) bool { return before[attribute] == now[attribute] })
}
