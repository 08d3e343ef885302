// Package load counts the API requests of a provider with many resources. It
// runs examples/provider-inprocess, which needs no Terraform process for each.
package load
