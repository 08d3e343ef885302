// Package plugin runs a Terraform plugin, and speaks versions 5 and 6 of its protocol.
// It knows nothing of Kubernetes.
//
//	Open      starts a binary once, for its schemas
//	Pool      keeps a configured process for each configuration that is in use
//	Process   makes the calls: validate, read, import, plan, apply, look up
//	Saved     is an object as it is kept between processes
//
// Package block has the rules for values, and registry downloads a plugin.
package plugin
