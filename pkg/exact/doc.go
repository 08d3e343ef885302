// Package exact keeps numbers, text and secrets exact between a managed resource and Terraform.
// Generated controllers call it, and terraformed files its child exactjson. A
// provider's author needs them only for code that typedref does not generate.
//
// upjet holds parameters and state as map[string]any with every number a
// float64, which rounds integers from 2^53 on. This package leaves all smaller
// numbers as they are, so functions that assert .(float64) keep working, and
// makes the large ones a Go int:
//
//	spec, status --Unmarshal--> map --upjet--> Terraform --> vendor
//	spec, status <--fit-- map <--restore-- Terraform's own state
//
// [Unmarshal] covers the way out. The connectors of [Hooks] cover the way back:
// for each reconcile they build upjet's connector on a private copy of the
// resource's config, with a conversion that puts the digits from Terraform's
// state back into the map that upjet has rounded.
//
// The connectors also carry the fields that have no Go type of their own: JSON
// (carried.go), and sensitive values other than upjet's strings (secrets.go).
//
// A number that its Go field or its Terraform attribute cannot hold is refused
// with an error from Initialize, Connect or Observe, so before any write to the
// vendor. A resource that is refused can still be deleted (refused.go).
//
// One reconcile is a connection: observe.go, then write.go or create.go. What differs
// between the CLI, SDKv2 and the Framework is behind its route.
package exact
