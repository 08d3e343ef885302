package provider_test

import (
	"github.com/crossplane/upjet/v2/pkg/terraform"

	"github.com/typedref/typedref/pkg/provider"
)

// This is the whole main of a provider that is configured in Go.
func ExampleMain() {
	// Its Config is config.GetProviderNamespaced(), and the functions are the generated ones.
	var namespaced provider.Scope

	provider.Main(provider.Provider{
		Name:       "provider-acme",
		Namespaced: namespaced,
		Plugin:     terraform.ProviderRequirement{Source: "acme/acme", Version: "1.2.3"},
	})
}
