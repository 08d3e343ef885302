// Package clients gives each scope a vendor of its own.
package clients

import (
	"context"
	"strings"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Setup(endpoints string) terraform.SetupFn {
	clusters, namespaces, _ := strings.Cut(endpoints, ",")
	return func(_ context.Context, _ client.Client, mg xpresource.Managed) (terraform.Setup, error) {
		endpoint, source := clusters, "hashicorp/acmeframework"
		if mg.GetNamespace() != "" {
			endpoint = namespaces
		}
		if mg.(resource.Terraformed).GetTerraformResourceType() == "acme_panel" {
			source = "hashicorp/acmesdk"
		}
		return terraform.Setup{
			Configuration: terraform.ProviderConfiguration{"endpoint": endpoint},
			Version:       "1.5.7",
			Requirement:   terraform.ProviderRequirement{Source: source, Version: "1.0.0", LocalName: "acme"},
		}, nil
	}
}
