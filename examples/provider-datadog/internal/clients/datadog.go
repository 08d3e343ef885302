// Package clients configures Terraform from a resource's ProviderConfig.
package clients

import (
	"context"
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cluster "github.com/typedref/typedref/examples/provider-datadog/apis/cluster/v1beta1"
	namespaced "github.com/typedref/typedref/examples/provider-datadog/apis/namespaced/v1beta1"
	"github.com/typedref/typedref/examples/provider-datadog/config"
)

// Setup returns what upjet calls before it runs the given version of Terraform.
func Setup(terraformVersion string) terraform.SetupFn {
	return func(ctx context.Context, c client.Client, mg resource.Managed) (terraform.Setup, error) {
		ref, err := secretOf(ctx, c, mg)
		if err != nil {
			return terraform.Setup{}, errors.Wrap(err, "cannot use the ProviderConfig")
		}
		data, err := resource.ExtractSecret(ctx, c, xpv2.CommonCredentialSelectors{SecretRef: &ref})
		if err != nil {
			return terraform.Setup{}, err
		}
		var secret map[string]string
		if err := json.Unmarshal(data, &secret); err != nil {
			return terraform.Setup{}, errors.Wrapf(err, "key %q of secret %s/%s must hold a JSON object of strings", ref.Key, ref.Namespace, ref.Name)
		}
		settings := terraform.ProviderConfiguration{}
		for _, key := range []string{"api_key", "app_key", "api_url"} {
			if v, ok := secret[key]; ok {
				settings[key] = v
			}
		}
		return terraform.Setup{
			Version:       terraformVersion,
			Requirement:   terraform.ProviderRequirement{Source: config.TerraformSource, Version: config.TerraformVersion},
			Configuration: settings,
		}, nil
	}
}

// secretOf finds mg's configuration, records that mg uses it, and returns its secret.
func secretOf(ctx context.Context, c client.Client, mg resource.Managed) (xpv2.SecretKeySelector, error) {
	switch mg := mg.(type) {
	case resource.ModernManaged:
		if err := resource.NewProviderConfigUsageTracker(c, &namespaced.ProviderConfigUsage{}).Track(ctx, mg); err != nil {
			return xpv2.SecretKeySelector{}, err
		}
		return namespacedSecret(ctx, c, mg.GetNamespace(), *mg.GetProviderConfigReference())
	case resource.LegacyManaged: //nolint:staticcheck // Cluster-scoped resources are legacy ones.
		if err := resource.NewLegacyProviderConfigUsageTracker(c, &cluster.ProviderConfigUsage{}).Track(ctx, mg); err != nil {
			return xpv2.SecretKeySelector{}, err
		}
		var pc cluster.ProviderConfig
		err := c.Get(ctx, client.ObjectKey{Name: mg.GetProviderConfigReference().Name}, &pc)
		return pc.Spec.SecretRef, err
	}
	return xpv2.SecretKeySelector{}, errors.Errorf("%T has no providerConfigRef", mg)
}

func namespacedSecret(ctx context.Context, c client.Client, namespace string, ref xpv2.ProviderConfigReference) (xpv2.SecretKeySelector, error) {
	switch ref.Kind {
	case "ClusterProviderConfig":
		var pc namespaced.ClusterProviderConfig
		err := c.Get(ctx, client.ObjectKey{Name: ref.Name}, &pc)
		return pc.Spec.SecretRef, err
	case "ProviderConfig":
		var pc namespaced.ProviderConfig
		err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, &pc)
		// One tenant must not read another's credentials.
		pc.Spec.SecretRef.Namespace = namespace
		return pc.Spec.SecretRef, err
	}
	return xpv2.SecretKeySelector{}, errors.Errorf("providerConfigRef.kind is %q: use ProviderConfig or ClusterProviderConfig", ref.Kind)
}
