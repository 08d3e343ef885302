// Package connector is what holds between a managed resource and Terraform, whichever
// way leads there. Each way is a [Route], in a package of its own: cli, inprocess and direct.
//
//	Connect   checks the spec, reads its Secrets, and has the route connect
//	Observe   reads, late-initializes, and chooses: an update, a replacement, a preview or nothing
//	a write   runs to its end, perhaps in the background, and is recorded
//
// A data source only connects and reads: see lookup.go.
//
// One reconcile is a [Job]. It gives the route a private copy of the resource's config,
// whose conversions and functions call back into these packages:
//
//	numbers     digits that a float64 would lose, in both directions
//	carried     fields that have no Go type of their own
//	secrets     the Secrets of the spec and of the provider's settings
//	referenced  the values of spec.references
//	redact      keeps those out of messages
//	template    keeps text from being evaluated
//	lateinit    what the spec takes over from the vendor
//	converge    what differs and why, and updates that change nothing
//	operation   writes, and what is remembered of them
//	applied     what must be known of them after a restart
//	stored      Terraform's state, for the route that has no other place for it
//	guard       the tie to the controller and its manager
package connector
