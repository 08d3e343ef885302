// Package types answers two questions about a field of a Terraform resource:
// what cty.Type does Terraform give it, and what Go type does upjet give it?
//
// The first is the SDK's CoreConfigSchema to answer. It cannot be handed a
// whole upjet resource, though: it panics on upjet's object and dynamic types
// and reads a map of objects as a map of strings. So this package walks the
// blocks itself and hands it each leaf.
//
// Terraform has one number type. Only a live SDKv2 or Plugin Framework schema
// knows an integer from a float, and Field.Number says what it knows.
package types
