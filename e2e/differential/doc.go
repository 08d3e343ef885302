// Package differential plays seeded histories of edits twice, through the Terraform CLI and through the
// direct connector, and wants the same writes at the vendor, the same spec and the same status.
//
// It runs the in-process example with the resources in testdata: one of SDKv2 and one of the Framework.
// Each write tells the vendor all that the plugin was given, unknown values included.
package differential
