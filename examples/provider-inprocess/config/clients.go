package config

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfsdk"
)

// clients links both halves of the Terraform provider into the process.
func clients() []config.ProviderOption {
	return []config.ProviderOption{
		config.WithIncludeList(nil),
		config.WithTerraformProvider(tfsdk.New()),
		config.WithTerraformPluginSDKIncludeList([]string{"acme_server$", "acme_route$"}),
		config.WithTerraformPluginFrameworkProvider(tfframework.New()),
		config.WithTerraformPluginFrameworkIncludeList([]string{"acme_network$", "acme_firewall$"}),
	}
}
