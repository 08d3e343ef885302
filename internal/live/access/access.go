// Package access keeps a kind that cannot be read from holding up a controller.
//
// A cached read starts the kind's informer and waits until that has synced,
// which one that may not list never does. From then on no controller can start,
// since each waits for every informer. So the API server is asked first.
package access

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
)

const (
	// Retry is how long a kind stays closed before it is tried again.
	Retry = 10 * time.Second
	// An informer that loses its rights goes on answering from what it has. So a right is
	// trusted only briefly for a value that is to be sent, and not for long otherwise.
	trustedToSend, trustedToCheck = time.Second, time.Minute
	// catchingUp is client-go's longest pause before an informer lists again.
	catchingUp = time.Minute
	// How long the first read of a kind waits for its informer.
	checkingPatience = time.Second
	neededPatience   = 10 * time.Second
	slowFor          = time.Minute
)

// A Gate knows which kinds one client can read.
type Gate struct {
	client client.Client
	// kinds has a *kind for each GroupVersionKind, and for each Go type that has been read.
	kinds sync.Map
}

type kind struct {
	gvk schema.GroupVersionKind

	mu sync.Mutex
	// closed is the last answer, which came at asked.
	closed error
	asked  time.Time
	// synced is set once a read has been answered, and behind is when its informer has recovered from being closed.
	synced bool
	behind time.Time
	// waited is how long a read has waited in vain, which none does again for now.
	waited   time.Duration
	waitedAt time.Time
}

// New returns a gate for a manager's client.
func New(c client.Client) *Gate {
	return &Gate{client: c}
}

func (g *Gate) kind(gvk schema.GroupVersionKind) *kind {
	found, known := g.kinds.Load(gvk)
	if !known {
		found, _ = g.kinds.LoadOrStore(gvk, &kind{gvk: gvk})
	}
	return found.(*kind)
}

func (g *Gate) kindOf(object client.Object) (*kind, error) {
	if found, known := g.kinds.Load(reflect.TypeOf(object)); known {
		return found.(*kind), nil
	}
	gvk, err := g.client.GroupVersionKindFor(object)
	if err != nil {
		return nil, err
	}
	g.kinds.Store(reflect.TypeOf(object), g.kind(gvk))
	return g.kind(gvk), nil
}

// Read calls read unless the kind is closed, and bounds its wait for an informer.
func (g *Gate) Read(ctx context.Context, object client.Object, u decide.Urgency, read func(context.Context) error) error {
	k, err := g.kindOf(object)
	if err != nil {
		return read(ctx) // It has the better error.
	}
	trusted := trustedToCheck
	if u >= decide.Moving {
		trusted = trustedToSend
	}
	synced, err := g.check(ctx, k, trusted)
	switch {
	case err != nil:
		return err
	case synced:
		return read(ctx)
	case u == decide.Checking:
		return k.firstRead(ctx, checkingPatience, read)
	}
	return k.firstRead(ctx, neededPatience, read)
}

func (k *kind) firstRead(ctx context.Context, patience time.Duration, read func(context.Context) error) error {
	wait := patience
	k.mu.Lock()
	if k.waited >= patience && time.Since(k.waitedAt) < slowFor {
		wait = time.Millisecond // Enough for an informer that has synced by now.
	}
	k.mu.Unlock()

	bounded, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err := read(bounded)

	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case err == nil || kerrors.IsNotFound(err):
		k.synced = true
	case bounded.Err() != nil:
		if wait == patience {
			k.waited, k.waitedAt = patience, time.Now()
		}
		return errors.Errorf("the provider has not finished listing the kind %s: wait, and see its log if this lasts", k.gvk.Kind)
	}
	return err
}

// Allowed returns why an informer of a kind would never sync, or why that is not known, or nil.
func (g *Gate) Allowed(ctx context.Context, gvk schema.GroupVersionKind) error {
	_, err := g.check(ctx, g.kind(gvk), trustedToCheck)
	return err
}

// check holds the lock while it asks, so that all who wait share the answer.
func (g *Gate) check(ctx context.Context, k *kind, trusted time.Duration) (synced bool, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed != nil {
		trusted = Retry
	}
	if time.Since(k.asked) >= trusted {
		err := g.ask(ctx, k.gvk)
		if err != nil && !errors.As(err, &ClosedError{}) {
			return false, err // That is no answer.
		}
		if err == nil && k.closed != nil && k.synced {
			k.behind = time.Now().Add(catchingUp)
		}
		k.closed, k.asked = err, time.Now()
	}
	if k.closed == nil && time.Now().Before(k.behind) {
		return false, errors.Errorf("the provider has not finished listing the kind %s again: wait for a few minutes", k.gvk.Kind)
	}
	return k.synced, k.closed
}

// Served asks for a kind itself, since a client's mapper never forgets one whose CRD was removed.
func (g *Gate) Served(ctx context.Context, gvk schema.GroupVersionKind) error {
	list := &unstructured.UnstructuredList{} // A manager's client does not cache these.
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	err := g.client.List(ctx, list, client.Limit(1))
	if kerrors.IsNotFound(err) {
		return notInstalled(gvk)
	}
	return errors.Wrapf(err, "cannot list the kind %s", gvk.Kind)
}

func notInstalled(gvk schema.GroupVersionKind) error {
	return ClosedError{"the kind " + gvk.GroupKind().String() + " is not installed: install or activate its CRD"}
}

// A ClosedError is for a kind that is not installed, or that the provider may not watch.
type ClosedError struct {
	text string
}

func (e ClosedError) Error() string { return e.text }

// ask is about all namespaces, since an informer lists them all.
func (g *Gate) ask(ctx context.Context, gvk schema.GroupVersionKind) error {
	mapping, err := g.client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if meta.IsNoMatchError(err) {
		return notInstalled(gvk)
	} else if err != nil {
		return errors.Wrapf(err, "cannot find the kind %s", gvk.Kind)
	}
	for _, verb := range []string{"list", "watch"} {
		// Unstructured, since a provider's scheme need not have the kind.
		review := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectAccessReview",
			"spec": map[string]any{"resourceAttributes": map[string]any{"verb": verb, "group": gvk.Group, "resource": mapping.Resource.Resource}},
		}}
		if err := g.client.Create(ctx, review); kerrors.IsForbidden(err) {
			return nil // Where nobody may ask, the read itself must show.
		} else if err != nil {
			return errors.Wrapf(err, "cannot ask whether the provider may %s %s", verb, mapping.Resource.GroupResource())
		}
		if allowed, _, _ := unstructured.NestedBool(review.Object, "status", "allowed"); !allowed {
			return ClosedError{
				"the provider may not " + verb + " " + mapping.Resource.GroupResource().String() +
					": grant its service account list and watch on them, in all namespaces",
			}
		}
	}
	return nil
}
