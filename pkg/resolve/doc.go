// Package resolve is what generated ResolveReferences methods call. Generated
// files outlive a release, so nothing here is ever removed or changed.
//
// A resolver names each of its fields once, in a loop:
//
//	var toMonitor = resolve.Kind("datadog.crossplane.io", "v1alpha1", "Monitor")
//
//	for r := resolve.Begin(ctx, c, mg); r.Next(&err); {
//		resolve.Set(&r, "spec.forProvider.monitorIds", &p.MonitorIds, &p.MonitorIdsRefs, p.MonitorIdsSelector, toMonitor)
//	}
//
// The first turn reads targets and changes nothing. The second writes, and is
// taken only when there is something to write and no field failed. So an object
// is resolved whole or not at all, and a settled one costs no API call and no
// allocation.
//
// A value goes from its target to text (source.go, attribute.go), from text to
// the field's type, exactly or with an error (convert.go), and into the field
// (fields.go, append.go, maps.go).
package resolve

// Version1 is named by generated code, so that building it with a typedref
// older than its generator fails in one clear place.
const Version1 = true
