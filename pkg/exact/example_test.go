package exact_test

import (
	"log"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/controller"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/typedref/typedref/pkg/exact"
)

// A hand-written controller makes its connector as a generated one does.
func Example() {
	// These are what the controller's Setup function has.
	var (
		mgr    ctrl.Manager
		o      controller.Options
		kind   resource.ManagedKind
		object resource.Managed
	)

	guard := exact.NewGuard(mgr, kind)
	mgr = guard.Manager()
	hooks := exact.Hooks{Numbers: true, NumericID: true, DecimalNames: true, Guard: guard}
	connector := hooks.NewConnector(mgr.GetClient(), o.WorkspaceStore, o.SetupFn, o.Provider.Resources["acme_server"])

	r := managed.NewReconciler(mgr, kind,
		managed.WithExternalConnector(connector),
		managed.WithInitializers(exact.NewInitializer(mgr.GetClient())))
	if err := ctrl.NewControllerManagedBy(mgr).For(object).WatchesRawSource(guard).Complete(r); err != nil {
		log.Fatal(err)
	}
}
