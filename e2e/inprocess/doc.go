// Package inprocess tests examples/provider-inprocess on a real API server.
//
// The same cases run on each of upjet's paths: SDKv2 and Framework in process,
// and both as binaries under OpenTofu. The example's cluster scope has the sync
// connectors, and its namespaced scope the async ones. A copy generated with
// the hooks off is the control.
package inprocess
