// Package byhand makes its own exact.Hooks, and has its kind in a variable.
package byhand

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/typedref/typedref/pkg/exact"
)

func Setup(mgr ctrl.Manager, o controller.Options, gvk schema.GroupVersionKind) error {
	kind := resource.ManagedKind(gvk)
	connector := exact.Hooks{Numbers: true}.NewConnector(mgr.GetClient(), o.WorkspaceStore, o.SetupFn, nil)
	r := managed.NewReconciler(mgr, kind, managed.WithExternalConnector(connector), managed.WithInitializers())
	return ctrl.NewControllerManagedBy(mgr).Complete(r)
}
