// Package datadog tests examples/provider-datadog as it runs: on a real API
// server, through OpenTofu and the real Datadog provider, against a mock of
// Datadog's HTTP API.
package datadog
