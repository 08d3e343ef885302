// Package resolve is what generated ResolveReferences methods call.
//
// A resolver names each of its fields once, in a loop:
//
//	var toMonitor = resolve.Kind("datadog.crossplane.io", "v1alpha1", "Monitor")
//
//	for r := resolve.Begin(ctx, c, mg); r.Next(&err); {
//		resolve.Set(&r, "spec.forProvider.monitorIds", &p.MonitorIds, &p.MonitorIdsRefs, p.MonitorIdsSelector, toMonitor)
//	}
//
// An object is resolved whole or not at all, and each value exactly or with an error.
//
// Called through package persist, a resolver also follows references and reports
// on them. Called directly, it treats plain fields as Crossplane does.
package resolve

// Version1 is named by generated code, so that building it with a typedref
// older than its generator fails in one clear place.
const Version1 = true
