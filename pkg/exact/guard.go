package exact

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/typedref/typedref/internal/connector/guard"
)

// A Guard ties a connector to its controller. With one, a Secret wakes the objects
// that read it, a write is finished and recorded before the provider stops, and
// credentials outlast the objects of a namespace that is being deleted.
//
// Make the controller with its Manager, give it to the controller as a raw source,
// and set it in [Hooks].
type Guard struct {
	guard *guard.Guard
}

// NewGuard returns the guard for the controller of a kind.
func NewGuard(mgr manager.Manager, kind resource.ManagedKind) *Guard {
	return &Guard{guard.New(mgr, schema.GroupVersionKind(kind))}
}

// Manager returns the manager to make the reconciler with. Its client holds only the
// Secrets that it has read, and its updates keep the empty lists of a spec.
func (g *Guard) Manager() manager.Manager {
	return g.guard.Manager()
}

// Start makes a Guard a source.
func (g *Guard) Start(ctx context.Context, q guard.Queue) error {
	return g.guard.Start(ctx, q)
}

// String is for the controller's log.
func (g *Guard) String() string {
	return "Secrets and writes"
}
