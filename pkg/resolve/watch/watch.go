// Package watch lets a controller act on other objects' references. Generated
// controllers use it, and hand-written ones can.
//
// Both Targets and DeletionOrder open no watch for a single object. Give them to a
// controller as raw sources, since upjet's event filter drops a target's change of status.
package watch

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	live "github.com/typedref/typedref/internal/live/watch"
)

// Targets returns a source for the controller of a kind. It wakes an object that
// waits for a target, follows one or resolves Always, when a target that it names
// or selects appears, goes, or changes what is read from it.
//
// A target's kind is watched from when the first such object is seen. One that
// is not installed, or is forbidden, is tried again from time to time.
func Targets(mgr manager.Manager, kind resource.ManagedKind) source.Source {
	return live.Targets(mgr, schema.GroupVersionKind(kind))
}

// WithConfigMaps returns the manager for a controller whose kind can refer to
// ConfigMaps. Its resolver and Targets then share one watch of their names, which
// starts at the first such reference. Without it, each reconcile asks the API
// server, and a ConfigMap wakes nothing.
func WithConfigMaps(mgr manager.Manager) manager.Manager {
	return live.WithConfigMaps(mgr)
}

// A DeletionOrder keeps the objects of one kind from being deleted at the vendor
// while others refer to them. Give the same one to managed.WithInitializers, and
// to the controller as a raw source, which wakes an object once it is free.
//
// It sees the kinds of the manager's scheme that have a ReferencedKinds method.
// It stores nothing and adds no finalizer, so a provider that is killed leaves
// nothing behind that could hold an object.
type DeletionOrder struct {
	order *live.DeletionOrder
}

// NewDeletionOrder returns the order for the controller of a kind.
func NewDeletionOrder(mgr manager.Manager, kind resource.ManagedKind) *DeletionOrder {
	return &DeletionOrder{live.NewDeletionOrder(mgr, schema.GroupVersionKind(kind))}
}

// Initialize fails for an object that is being deleted and is still referred to.
// The reconciler does not call it for one that it leaves at the vendor.
func (d *DeletionOrder) Initialize(ctx context.Context, mg resource.Managed) error {
	return d.order.Check(ctx, mg)
}

// Start makes a DeletionOrder a source.
func (d *DeletionOrder) Start(ctx context.Context, q workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	d.order.Start(ctx, q)
	return nil
}

// String is for the controller's log.
func (d *DeletionOrder) String() string {
	return d.order.String()
}
