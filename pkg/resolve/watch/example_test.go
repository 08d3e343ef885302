package watch_test

import (
	"log"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/typedref/typedref/pkg/resolve/persist"
	"github.com/typedref/typedref/pkg/resolve/watch"
)

// A hand-written controller wakes on its targets, and deletes in order.
func Example() {
	// These are what the controller's Setup function has.
	var (
		mgr    ctrl.Manager
		kind   resource.ManagedKind
		object resource.Managed
	)

	order := watch.NewDeletionOrder(mgr, kind)
	r := managed.NewReconciler(mgr, kind,
		managed.WithReferenceResolver(persist.NewResolver(mgr.GetClient())),
		managed.WithInitializers(order))

	err := ctrl.NewControllerManagedBy(mgr).For(object).
		WatchesRawSource(watch.Targets(mgr, kind)).
		WatchesRawSource(order).
		Complete(r)
	if err != nil {
		log.Fatal(err)
	}
}
