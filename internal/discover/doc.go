// Package discover turns the objects that a Terraform list resource finds into
// Observe-only manifests.
//
// A source (package query for `terraform query -json`, the discovery module
// for a linked provider) hands each [Object] to a [Builder], and yields a
// [Result] or an error for it. [Write] prints that sequence as it arrives.
//
// A manifest depends on its own object alone, never on those before it. That
// is what keeps names the same in any order of results without holding any
// back: each name ends in a digest of the object's identity.
//
// A manifest holds what identifies its object and little else. The provider
// reads the rest into status.
package discover
