// Package object is how the run-time packages get around in a managed resource.
//
// A [Path] names a place, in the manifest's words or in Terraform's. It reads and
// writes decoded JSON, and has each of the spellings that are shown or stored.
//
// A [Node] is a place in a generated struct. It knows the struct tags, so it
// tells both of its paths. Nothing else walks such a struct by reflection.
//
// API packages link this one, so it knows nothing of upjet or of Terraform's schemas.
package object
