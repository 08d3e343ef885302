// Package newprovider follows docs/start/new.md: from the real Datadog plugin to
// a running provider, with no Go written by hand. It also starts one before its CRDs are served.
package newprovider
