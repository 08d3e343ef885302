// Package github tests examples/provider-github as it runs: on a real API
// server, through OpenTofu and the real GitHub provider, against a mock of
// GitHub's HTTP API.
package github
