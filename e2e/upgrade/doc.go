// Package upgrade runs make upgrade in providers from typedref new, with objects stored before it.
package upgrade
