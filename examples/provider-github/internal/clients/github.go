// Package clients configures Terraform. To stay small, this example has no
// ProviderConfig: one organization serves every resource.
package clients

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/examples/provider-github/config"
)

// Setup returns what upjet calls before it runs the given version of Terraform.
// The Terraform provider reads GITHUB_TOKEN itself.
func Setup(terraformVersion, owner, baseURL string) terraform.SetupFn {
	return func(context.Context, client.Client, resource.Managed) (terraform.Setup, error) {
		settings := terraform.ProviderConfiguration{"owner": owner}
		if baseURL != "" {
			settings["base_url"] = baseURL
		}
		return terraform.Setup{
			Version:       terraformVersion,
			Requirement:   terraform.ProviderRequirement{Source: config.TerraformSource, Version: config.TerraformVersion},
			Configuration: settings,
		}, nil
	}
}
