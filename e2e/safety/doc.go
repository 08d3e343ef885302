// Package safety tries what a running provider must withstand: text that looks like a
// template, Secrets that are missing or change, restarts, and a vendor with habits of its own.
//
// It runs the in-process example with the resources in testdata, as a provider that is
// configured in Go. The namespaced scope calls an SDKv2 and a Framework provider in process,
// and the cluster scope runs both as binaries under the Terraform CLI. In a second build, both
// scopes talk to one binary directly.
package safety
