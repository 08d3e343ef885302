// Package clients configures the Terraform provider, for the controllers and
// for discovery alike.
package clients

import (
	"github.com/crossplane/upjet/v2/pkg/terraform"

	"github.com/typedref/typedref/examples/provider-discovery/internal/tfprovider"
)

// Setup points the provider at an API. A real provider reads the endpoint and
// credentials from a ProviderConfig.
func Setup(endpoint string) terraform.Setup {
	return terraform.Setup{
		FrameworkProvider: tfprovider.New(),
		Configuration:     terraform.ProviderConfiguration{"endpoint": endpoint},
	}
}
