// Package typedref gives Crossplane providers built with upjet references whose
// Go type follows the Terraform schema. A value arrives exactly, or the user
// gets an error that names the field, the value and the fix.
//
// The work is done in these packages, in this order:
//
//   - pkg/config describes a reference's options.
//   - pkg/types finds a field's Terraform and Go types.
//   - pkg/types/reference plans every reference and collects the mistakes.
//   - pkg/pipeline generates the provider.
//   - pkg/resolve, pkg/resolve/persist and pkg/exact run in the provider.
package typedref
