// Package kinds tests what a provider from typedref new does with each sort of resource and field. What a
// published plugin has is tried on PostgreSQL, and the rest on the plugin in the folder of that name.
package kinds
