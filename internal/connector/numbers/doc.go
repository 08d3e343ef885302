// Package numbers keeps integers exact between a managed resource and Terraform.
//
// upjet holds parameters and state as map[string]any with every number a float64,
// which rounds integers from 2^53 on. All smaller numbers stay as they are, so
// functions that assert .(float64) keep working, and the large ones become a Go int:
//
//	spec, status --exactjson--> map --upjet--> Terraform --> vendor
//	spec, status <--Fit-- map <--Restore-- Terraform's own state
//
// A number that its Go field or its Terraform attribute cannot hold is refused before any
// write to the vendor: by [Outbound] if it is the user's, and by [Inbound] if it is the vendor's.
package numbers
