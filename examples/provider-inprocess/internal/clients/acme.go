// Package clients configures Terraform. To stay small, this example has no
// ProviderConfig: one endpoint serves every resource.
package clients

import (
	"context"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfsdk"
)

// Setup returns what upjet calls before each reconcile.
func Setup(endpoint string) terraform.SetupFn {
	sdkResources := tfsdk.New().ResourcesMap
	return func(_ context.Context, _ client.Client, mg xpresource.Managed) (terraform.Setup, error) {
		// Only the CLI reads the version and the source. See cmd/terraform-provider.
		source := "hashicorp/acmeframework"
		if sdkResources[mg.(resource.Terraformed).GetTerraformResourceType()] != nil {
			source = "hashicorp/acmesdk"
		}
		return terraform.Setup{
			Meta:              acme.Client{Endpoint: endpoint},
			FrameworkProvider: tfframework.New(),
			Configuration:     terraform.ProviderConfiguration{"endpoint": endpoint},
			Version:           "1.5.7",
			Requirement:       terraform.ProviderRequirement{Source: source, Version: "1.0.0", LocalName: "acme"},
		}, nil
	}
}
