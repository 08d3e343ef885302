// Package guard is what a connector needs of its controller and its manager: to wake
// an object, to finish a write before the process ends, to read and watch Secrets, and
// to keep credentials while their namespace is deleted.
package guard

import (
	"context"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/typedref/typedref/internal/live/access"
)

// A Queue is a controller's.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// A Guard serves the controller of one kind. A nil Guard does nothing.
type Guard struct {
	mgr     manager.Manager
	kind    schema.GroupVersionKind
	watches *watches
	secrets *secrets
	holds   *holds
	changes *ChangeLog

	mu       sync.Mutex
	queue    Queue
	stopping bool
	writes   sync.WaitGroup
}

// New returns a guard that does its work once it is started.
func New(mgr manager.Manager, kind schema.GroupVersionKind) *Guard {
	o := optionsOf(mgr.GetClient())
	if o.Changes != nil {
		o.Changes.guarded.Store(kind.GroupKind(), true)
	}

	g := &Guard{mgr: mgr, kind: kind, changes: o.Changes}
	g.watches = &watches{cache: mgr.GetCache(), gate: access.New(mgr.GetClient()), changed: g.changed}
	g.secrets = newSecrets(g.watches, mgr.GetAPIReader())
	g.secrets.holdsNone = o.NoSecretCache
	g.holds = newHolds(mgr, kind, g.watches)
	return g
}

// Start takes the controller's queue.
func (g *Guard) Start(ctx context.Context, q Queue) error {
	g.mu.Lock()
	g.queue = q
	g.mu.Unlock()

	if err := g.mgr.Add(manager.RunnableFunc(g.drain)); err != nil {
		return err
	}
	// Discovery may lack a CRD that has just been established. The controller's own watch waits for it too.
	watched := func(ctx context.Context) (bool, error) { return g.watchOwnKind(ctx) == nil, nil }
	go wait.PollUntilContextCancel(ctx, time.Second, true, watched) //nolint:errcheck // It fails only when the controller stops.
	return nil
}

// drain keeps the manager from stopping, and from giving up its lease, while a write runs.
func (g *Guard) drain(ctx context.Context) error {
	g.holds.run(ctx)

	g.mu.Lock()
	g.stopping = true
	g.mu.Unlock()
	g.writes.Wait()
	return nil
}

// Go runs a write in the background, unless nothing would wait for it.
func (g *Guard) Go(write func()) (started bool) {
	if g == nil {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopping || g.queue == nil {
		return false
	}
	g.writes.Go(write)
	return true
}

// Wake reconciles an object now, and forgets its back-off.
func (g *Guard) Wake(object types.NamespacedName) {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.queue != nil {
		g.queue.Forget(reconcile.Request{NamespacedName: object})
		g.queue.Add(reconcile.Request{NamespacedName: object})
	}
}

// WakeAfter has a timer of its own: in the queue, any earlier wake-up would use it up.
func (g *Guard) WakeAfter(object types.NamespacedName, delay time.Duration) {
	time.AfterFunc(delay, func() { g.Wake(object) })
}

// Log reports what went wrong outside a reconcile.
func (g *Guard) Log(err error, object types.NamespacedName) {
	if g != nil && err != nil {
		g.mgr.GetLogger().Info(err.Error(), "kind", g.kind.Kind, "object", object)
	}
}

// Event records one about an object.
func (g *Guard) Event(about runtime.Object, e event.Event) {
	if g != nil {
		event.NewAPIRecorder(g.mgr.GetEventRecorderFor("typedref")).Event(about, e) //nolint:staticcheck // It takes only this one.
	}
}

// changed is told of each Secret and ProviderConfig that comes, changes or goes.
func (g *Guard) changed(kind schema.GroupVersionKind, o client.Object) {
	g.holds.changed(o)
	if kind != secretKind() {
		return
	}
	for _, reader := range g.secrets.outdated(client.ObjectKeyFromObject(o)) {
		g.Wake(reader)
	}
}

func (g *Guard) watchOwnKind(ctx context.Context) error {
	_, err := access.Observe(ctx, g.mgr.GetCache(), g.kind, func(before, after client.Object) {
		switch {
		case after == nil:
			g.secrets.forget(client.ObjectKeyFromObject(before))
			g.holds.review(before.GetNamespace())
		case before != nil && meta.ExternalCreateIncomplete(before) && meta.GetExternalCreatePending(after).IsZero():
			// Crossplane's message asks for this edit, and its event filter passes over it.
			g.Wake(client.ObjectKeyFromObject(after))
		}
	})
	return err
}
