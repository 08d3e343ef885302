// Package cost has the benchmarks of the ways to Terraform. Each runs the in-process example's
// SDKv2 resource acme_server, with writes in the background, on a cluster and a vendor of its own.
package cost
