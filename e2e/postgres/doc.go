// Package postgres runs a provider from typedref new against a real vendor: PostgreSQL,
// through its published Terraform provider. The last release makes the provider and its
// first objects, and today's code regenerates it and takes over, with no Terraform.
package postgres
