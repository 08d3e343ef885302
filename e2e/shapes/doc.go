// Package shapes sends the values that have no plain Go type to a mock vendor:
// secrets that are no strings, tuples, dynamic values and folded blocks.
//
// It runs the in-process example with the resources in testdata. The namespaced
// scope calls an SDKv2 and a Framework provider in process, and the cluster scope
// runs both as binaries under the Terraform CLI, or as one that it talks to directly.
package shapes
