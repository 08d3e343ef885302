// Package providerconfig gives the generated setup the three functions that it
// calls for the provider's configurations.
package providerconfig

import (
	"github.com/crossplane/upjet/v2/pkg/controller"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/typedref/typedref/examples/provider-datadog/apis/namespaced/v1beta1"
	"github.com/typedref/typedref/examples/provider-datadog/internal/controller/usage"
)

// Setup starts counting the users of each configuration.
func Setup(mgr ctrl.Manager, o controller.Options) error {
	if err := usage.Setup(mgr, o, &v1beta1.ProviderConfig{}, &v1beta1.ProviderConfigUsage{}); err != nil {
		return err
	}
	return usage.Setup(mgr, o, &v1beta1.ClusterProviderConfig{}, &v1beta1.ProviderConfigUsage{})
}

// SetupGated calls Setup once the CRDs exist.
func SetupGated(mgr ctrl.Manager, o controller.Options) error {
	o.Gate.Register(func() {
		if err := Setup(mgr, o); err != nil {
			mgr.GetLogger().Error(err, "cannot set up the ProviderConfig controllers")
		}
	}, v1beta1.GroupVersion.WithKind("ProviderConfig"), v1beta1.GroupVersion.WithKind("ClusterProviderConfig"), v1beta1.GroupVersion.WithKind("ProviderConfigUsage"))
	return nil
}

// SetupWebhookWithManager has nothing to register: one version needs no conversion.
func SetupWebhookWithManager(ctrl.Manager) error {
	return nil
}
