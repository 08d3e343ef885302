// Package newprovider follows docs/start/new.md: from the real Datadog plugin to
// a running provider, with no Go written by hand.
package newprovider
