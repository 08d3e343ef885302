// Package exact keeps numbers, text and secrets exact between a managed resource and Terraform.
//
// Generated controllers call it, and terraformed files call its child exactjson. A
// provider's author needs them only in a controller or a template of their own:
//
//	Hooks            makes the connector, in place of upjet's constructors
//	NewGuard         ties that connector to its controller
//	NewInitializer   refuses a rounded spec before anything saves it
//	Converting       keeps integers exact between API versions
//	WithoutDiffs     keeps secrets out of upjet's debug log
package exact
