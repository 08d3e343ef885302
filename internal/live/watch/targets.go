package watch

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/typedref/typedref/internal/live/access"
	"github.com/typedref/typedref/internal/live/session"
)

const (
	// syncPatience bounds how long a controller's start waits for the watches.
	syncPatience = 10 * time.Second
	syncPoll     = 20 * time.Millisecond
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Targets returns the source that wakes the objects of a kind.
func Targets(mgr manager.Manager, kind schema.GroupVersionKind) source.Source {
	return &targets{
		mgr: mgr, kind: kind, gate: access.New(mgr.GetClient()),
		index: newIndex(), wakes: cache.NewExpiring(), synced: map[watchKey]func() bool{},
	}
}

type targets struct {
	mgr   manager.Manager
	kind  schema.GroupVersionKind
	gate  *access.Gate
	index *index
	queue queue
	// wakes counts, by wakeKey, the wake-ups that objects have caused themselves.
	wakes  *cache.Expiring
	bursts bursts

	mu     sync.Mutex
	synced map[watchKey]func() bool
}

// A watchKey tells the controller's own kind from the same kind as a target.
type watchKey struct {
	kind     schema.GroupVersionKind
	asTarget bool
}

func (t *targets) String() string {
	return "targets of " + t.kind.Kind
}

func (t *targets) Start(ctx context.Context, q queue) error {
	object, err := t.mgr.GetScheme().New(t.kind)
	if _, refers := object.(session.Referrer); refers {
		t.queue = q
		t.watchKind(ctx, watchKey{kind: t.kind}, func(before, after resource.Managed) { t.referrerChanged(ctx, before, after) })
	}
	return err
}

// WaitForSync lets the wake-ups of the first listing fall together with the
// first reconciles. It never fails, since back-off and polling work without it.
func (t *targets) WaitForSync(ctx context.Context) error {
	_ = wait.PollUntilContextTimeout(ctx, syncPoll, syncPatience, true, func(context.Context) (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, synced := range t.synced {
			if synced == nil || !synced() {
				return false, nil
			}
		}
		return true, nil
	})
	return nil
}

func (t *targets) watchKind(ctx context.Context, key watchKey, changed func(before, after resource.Managed)) {
	t.watch(ctx, key, func(ctx context.Context) (func() bool, error) {
		return access.Observe(ctx, t.mgr.GetCache(), key.kind, changed)
	})
}

// watch calls start once the kind can be read, unless it has before.
func (t *targets) watch(ctx context.Context, key watchKey, start func(context.Context) (synced func() bool, err error)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, started := t.synced[key]; started {
		return
	}
	t.synced[key] = nil
	try := func(ctx context.Context) (bool, error) {
		var err error
		if key.asTarget {
			err = t.gate.Allowed(ctx, key.kind)
		}
		var synced func() bool
		if err == nil {
			synced, err = start(ctx)
		}
		if err != nil {
			t.mgr.GetLogger().V(1).Info("A kind cannot be watched yet", "for", t.kind.Kind, "error", err)
			synced = func() bool { return true }
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.synced[key] = synced
		return err == nil, nil
	}
	go wait.PollUntilContextCancel(ctx, access.Retry, true, try) //nolint:errcheck // It fails only when the controller stops.
}

func (t *targets) referrerChanged(ctx context.Context, before, after resource.Managed) {
	if !session.Refers(before) && !session.Refers(after) {
		return
	}
	if after != nil {
		t.wakeWhileCreating(before, after)
		t.wakeWhileRemoving(before, after)
	}
	from, links, ok := survey(ctx, t.mgr, before, after)
	if !ok {
		return
	}
	idle := after == nil || meta.WasDeleted(after)
	if !idle {
		t.wakeAtDeadlines(after)
	}
	links = slices.DeleteFunc(links, func(l session.Link) bool { return idle || (l.Reads == nil && l.Key == "") })
	t.index.set(from, links)
	for _, l := range links {
		if l.Key != "" {
			t.watchConfigMaps(ctx)
			continue
		}
		t.watchKind(ctx, watchKey{kind: l.Kind, asTarget: true}, func(before, after resource.Managed) {
			t.targetChanged(l.Kind, before, after, func(l *session.Link, of client.Object) string { return l.Reads.Read(of.(resource.Managed)) })
		})
	}
}

func (t *targets) targetChanged(kind schema.GroupVersionKind, before, after client.Object, text func(*session.Link, client.Object) string) {
	target := after
	if target == nil {
		target = before
	}
	// Many links read the same, and each side is read once for them all.
	type reading struct {
		of  client.Object
		by  session.Reader
		key string
	}
	read := map[reading]string{}
	view := func(l *session.Link, of client.Object) string {
		if of == nil || !l.Leads(of) {
			return ""
		}
		r := reading{of, l.Reads, l.Key}
		if _, ok := read[r]; !ok {
			read[r] = "there " + text(l, of)
		}
		return read[r]
	}
	woken := map[types.NamespacedName]bool{}
	for _, name := range []string{target.GetName(), ""} {
		t.index.each(targetName{kind.GroupKind(), name}, func(from types.NamespacedName, l *session.Link) {
			if l.Kind != kind || woken[from] || view(l, before) == view(l, after) {
				return
			}
			if l.Gathers && view(l, after) != "" {
				t.bursts.extend(from, t.wake)
				return
			}
			woken[from] = true
			t.wake(from)
		})
	}
}

// wake keeps the back-off of a wait from slowing the steps that follow it.
func (t *targets) wake(object types.NamespacedName) {
	t.queue.Forget(reconcile.Request{NamespacedName: object})
	t.queue.Add(reconcile.Request{NamespacedName: object})
}
