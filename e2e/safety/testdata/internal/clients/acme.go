// Package clients reads the vendor's key from the Secret that the label "credentials" names.
package clients

import (
	"cmp"
	"context"
	"strings"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
)

func Setup(endpoint string) terraform.SetupFn {
	return func(ctx context.Context, kube client.Client, mg xpresource.Managed) (terraform.Setup, error) {
		secret := &corev1.Secret{}
		name := client.ObjectKey{Namespace: cmp.Or(mg.GetNamespace(), "default"), Name: cmp.Or(mg.GetLabels()["credentials"], "credentials")}
		if err := kube.Get(ctx, name, secret); err != nil {
			return terraform.Setup{}, err
		}
		key := string(secret.Data["value"])

		source := "hashicorp/acmeframework"
		if strings.HasSuffix(mg.(resource.Terraformed).GetTerraformResourceType(), "login") {
			source = "hashicorp/acmesdk"
		}
		return terraform.Setup{
			Meta:              acme.Client{Endpoint: endpoint, Key: key},
			FrameworkProvider: tfframework.New(),
			Configuration:     terraform.ProviderConfiguration{"endpoint": endpoint, "entry": key},
			Version:           "1.5.7",
			Requirement:       terraform.ProviderRequirement{Source: source, Version: "1.0.0", LocalName: "acme"},
		}, nil
	}
}
