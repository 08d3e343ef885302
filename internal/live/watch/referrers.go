package watch

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/typedref/typedref/internal/live/access"
	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/session"
)

// progressPause keeps a target of many from being reconciled for each that goes.
const progressPause = 2 * time.Second

// referrers finds what refers to an object. A kind is indexed only once a
// deletion has asked about it.
type referrers struct {
	mgr manager.Manager
	// own is the controller's kind.
	own   schema.GroupVersionKind
	gate  *access.Gate
	kinds func() map[schema.GroupKind][]schema.GroupVersionKind

	mu sync.Mutex
	// running and queue are the controller's.
	running context.Context
	queue   queue
	indexed map[schema.GroupVersionKind]indexed
}

type indexed struct {
	*index
	synced func() bool
}

type referrer struct {
	node
	deleting bool
}

func newReferrers(mgr manager.Manager, own schema.GroupVersionKind) *referrers {
	return &referrers{
		mgr: mgr, own: own, gate: access.New(mgr.GetClient()), indexed: map[schema.GroupVersionKind]indexed{},
		kinds: sync.OnceValue(func() map[schema.GroupKind][]schema.GroupVersionKind { return referringKinds(mgr.GetScheme()) }),
	}
}

func (r *referrers) start(ctx context.Context, q queue) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running, r.queue = ctx, q
}

func (r *referrers) controllerQueue() queue {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.queue
}

// referringKinds returns, for each kind, those that can refer to it.
func referringKinds(scheme *runtime.Scheme) map[schema.GroupKind][]schema.GroupVersionKind {
	kinds := map[schema.GroupKind][]schema.GroupVersionKind{}
	for _, kind := range session.Kinds(scheme, func(kind schema.GroupVersionKind) bool { return asReferrer(scheme, kind) != nil }) {
		for _, name := range asReferrer(scheme, kind).ReferencedKinds() {
			target := schema.ParseGroupKind(name)
			kinds[target] = append(kinds[target], kind)
		}
	}
	return kinds
}

// asReferrer returns an empty object, or nil for a kind that holds up no deletion.
func asReferrer(scheme *runtime.Scheme, kind schema.GroupVersionKind) session.KindsReferrer {
	object, _ := scheme.New(kind) // The scheme has just listed it.
	referrer, _ := object.(session.KindsReferrer)
	return referrer
}

// kindsOf returns those that may refer to an object: by generated references, or as its marks say.
func (r *referrers) kindsOf(ctx context.Context, target node) ([]schema.GroupVersionKind, error) {
	scheme, kinds := r.mgr.GetScheme(), r.kinds()[target.kind]
	mg, err := r.get(ctx, r.cached(target.kind), target.NamespacedName)
	if mg == nil || len(session.Marks(mg)) == 0 {
		return kinds, err
	}
	marks := session.Marks(mg)
	for _, kind := range session.Kinds(scheme, func(kind schema.GroupVersionKind) bool {
		return slices.Contains(marks, kind.GroupKind()) && asReferrer(scheme, kind) != nil
	}) {
		if !slices.Contains(kinds, kind) {
			kinds = append(slices.Clip(kinds), kind)
		}
	}
	return kinds, nil
}

// cached takes the controller's own kind, or one that has been indexed.
func (r *referrers) cached(kind schema.GroupKind) schema.GroupVersionKind {
	r.mu.Lock()
	defer r.mu.Unlock()
	for indexed := range r.indexed {
		if indexed.GroupKind() == kind && kind != r.own.GroupKind() {
			return indexed
		}
	}
	return r.own
}

// of returns the objects that name target or hold a value of it.
func (r *referrers) of(ctx context.Context, target node) (found []referrer, err error) {
	stub := &metav1.ObjectMeta{Namespace: target.Namespace, Name: target.Name}
	terminating := sync.OnceValues(func() (bool, error) { return access.IsTerminating(ctx, r.mgr.GetClient(), target.Namespace) })
	kinds, err := r.kindsOf(ctx, target)
	if err != nil {
		return nil, err
	}
	for _, kind := range kinds {
		x, err := r.indexOf(ctx, kind)
		if errors.As(err, &access.ClosedError{}) {
			continue
		} else if err != nil {
			return nil, err
		}
		from := map[types.NamespacedName]bool{}
		x.each(targetName{target.kind, target.Name}, func(name types.NamespacedName, l *session.Link) {
			from[name] = from[name] || l.Leads(stub)
		})
		for name, leads := range from {
			if !leads {
				continue
			}
			mg, err := r.get(ctx, kind, name)
			if err != nil {
				return nil, err
			}
			if mg == nil {
				continue
			}
			holds, err := reaches(mg, target, terminating)
			if err != nil {
				return nil, err
			}
			if holds {
				found = append(found, referrer{node{kind.GroupKind(), name}, meta.WasDeleted(mg)})
			}
		}
	}
	return found, nil
}

// reaches limits what whoever may write in one namespace can hold up outside it.
func reaches(from resource.Managed, target node, terminating func() (bool, error)) (bool, error) {
	switch {
	case from.GetNamespace() == target.Namespace || from.GetNamespace() == "":
		return true, nil
	case !session.CreationSucceeded(from) && !owner.Of(from).Observed():
		return false, nil
	case target.Namespace == "":
		return true, nil
	}
	gone, err := terminating()
	return !gone, err
}

// get returns nil for an object that is gone. It is not to be changed.
func (r *referrers) get(ctx context.Context, kind schema.GroupVersionKind, name types.NamespacedName) (resource.Managed, error) {
	object, _ := r.mgr.GetScheme().New(kind) // Its informer has been made.
	mg, ok := object.(resource.Managed)
	if !ok {
		return nil, nil
	}
	if err := r.mgr.GetCache().Get(ctx, name, mg, client.UnsafeDisableDeepCopy); err != nil {
		return nil, errors.Wrapf(client.IgnoreNotFound(err), "cannot read %s", node{kind.GroupKind(), name})
	}
	return mg, nil
}

func (r *referrers) indexOf(ctx context.Context, kind schema.GroupVersionKind) (*index, error) {
	if err := r.gate.Allowed(ctx, kind); err != nil {
		return nil, err
	}
	if !r.isIndexed(kind) {
		if err := r.gate.Served(ctx, kind); err != nil {
			return nil, err
		}
	}
	x, err := r.startIndex(kind)
	if err != nil {
		return nil, err
	}
	isSynced := func(context.Context) (bool, error) { return x.synced(), nil }
	if !x.synced() && wait.PollUntilContextTimeout(ctx, syncPoll, syncPatience, false, isSynced) != nil {
		return nil, errors.Errorf("the provider has not finished listing the kind %s", kind.Kind)
	}
	return x.index, nil
}

func (r *referrers) isIndexed(kind schema.GroupVersionKind) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	x, started := r.indexed[kind]
	return started && x.synced()
}

func (r *referrers) startIndex(kind schema.GroupVersionKind) (x indexed, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if x, ok := r.indexed[kind]; ok {
		return x, nil
	}
	ctx, q, links := r.running, r.queue, newIndex()
	if q == nil {
		return x, errors.New("the provider's controller must also be given its DeletionOrder through WatchesRawSource")
	}
	x.index = links
	x.synced, err = access.Observe(ctx, r.mgr.GetCache(), kind, func(before, after resource.Managed) {
		if from, now, ok := survey(ctx, r.mgr, before, after); ok {
			r.wake(ctx, q, links, links.set(from, named(now)))
		}
	})
	if err == nil {
		r.indexed[kind] = x
	}
	return x, err
}

// named keeps one link for each target that has a name.
func named(links []session.Link) []session.Link {
	seen := map[node]bool{}
	return slices.DeleteFunc(links, func(l session.Link) bool {
		to := node{l.Kind.GroupKind(), types.NamespacedName{Namespace: l.Namespace, Name: l.Name}}
		repeated := seen[to]
		seen[to] = true
		return repeated || l.Name == ""
	})
}

// wake takes the links that an object had before it changed or went.
func (r *referrers) wake(ctx context.Context, q queue, x *index, had []session.Link) {
	for _, l := range had {
		if l.Kind.GroupKind() != r.own.GroupKind() {
			continue
		}
		target, _ := r.get(ctx, r.own, types.NamespacedName{Namespace: l.Namespace, Name: l.Name}) // Back-off makes up for an error.
		if target == nil || !meta.WasDeleted(target) {
			continue
		}
		pause := time.Duration(0)
		if x.has(targetName{r.own.GroupKind(), l.Name}) {
			pause = progressPause
		}
		q.AddAfter(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(target)}, pause)
	}
}
