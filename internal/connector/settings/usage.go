package settings

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The kinds that configure a scope. They are in its root group.
const (
	configKind        = "ProviderConfig"
	clusterConfigKind = "ClusterProviderConfig"
	usageKind         = "ProviderConfigUsage"
)

func configVersion(scope *config.Provider) schema.GroupVersion {
	return schema.GroupVersion{Group: scope.RootGroup, Version: "v1beta1"}
}

func newObject[T runtime.Object](scheme *runtime.Scheme, kind schema.GroupVersionKind) (T, error) {
	made, _ := scheme.New(kind) // It is then nil, and no T.
	object, ok := made.(T)
	if !ok {
		return object, errors.Errorf("the provider has no fitting kind %s: generate it again", kind)
	}
	return object, nil
}

// SetUpUsage keeps each configuration of a scope from being deleted while a resource uses it.
func SetUpUsage(mgr ctrl.Manager, o controller.Options) error {
	version := configVersion(o.Provider)
	for _, kind := range []string{configKind, clusterConfigKind} {
		kinds := resource.ProviderConfigKinds{
			Config: version.WithKind(kind), Usage: version.WithKind(usageKind), UsageList: version.WithKind(usageKind + "List"),
		}
		config, noConfig := newObject[client.Object](mgr.GetScheme(), kinds.Config)
		usage, noUsage := newObject[client.Object](mgr.GetScheme(), kinds.Usage)
		if noConfig != nil || noUsage != nil {
			continue
		}
		name := providerconfig.ControllerName(kinds.Config.GroupKind().String())
		start := func() error {
			recorder := event.NewAPIRecorder(mgr.GetEventRecorderFor(name)) //nolint:staticcheck // crossplane-runtime takes only this one.
			return ctrl.NewControllerManagedBy(mgr).Named(name).WithOptions(o.ForControllerRuntime()).
				For(config).Watches(usage, &resource.EnqueueRequestForProviderConfig{Kind: kind}).
				Complete(providerconfig.NewReconciler(mgr, kinds, providerconfig.WithLogger(o.Logger), providerconfig.WithRecorder(recorder)))
		}
		if o.Gate == nil {
			if err := start(); err != nil {
				return err
			}
			continue
		}
		o.Gate.Register(func() {
			if err := start(); err != nil {
				mgr.GetLogger().Error(err, "cannot set up a controller", "name", name)
			}
		}, kinds.Config, kinds.Usage)
	}
	return nil
}
