// Package persist tests pkg/resolve/persist against a real API server's rules
// for field ownership. It calls the resolver itself, on the GitHub example's
// generated types, so that each step happens in a known order.
package persist
