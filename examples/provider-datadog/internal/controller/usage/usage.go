// Package usage keeps a provider configuration from being deleted while
// resources use it.
package usage

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/controller"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Setup adds a controller for one kind of configuration and its kind of usage.
func Setup(mgr ctrl.Manager, o controller.Options, config, usage client.Object) error {
	var kinds resource.ProviderConfigKinds
	var err error
	if kinds.Config, err = mgr.GetClient().GroupVersionKindFor(config); err != nil {
		return err
	}
	if kinds.Usage, err = mgr.GetClient().GroupVersionKindFor(usage); err != nil {
		return err
	}
	kinds.UsageList = kinds.Usage.GroupVersion().WithKind(kinds.Usage.Kind + "List")

	return ctrl.NewControllerManagedBy(mgr).
		Named(providerconfig.ControllerName(kinds.Config.GroupKind().String())).
		WithOptions(o.ForControllerRuntime()).
		For(config).
		Watches(usage, &resource.EnqueueRequestForProviderConfig{}).
		Complete(providerconfig.NewReconciler(mgr, kinds, providerconfig.WithLogger(o.Logger)))
}
