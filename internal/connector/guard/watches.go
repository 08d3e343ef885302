package guard

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/access"
)

// watches are of metadata alone. They are in the manager's cache, so all of a
// provider's controllers share them.
type watches struct {
	cache   cache.Cache
	gate    *access.Gate
	changed func(schema.GroupVersionKind, client.Object)

	starting  sync.Mutex
	informers sync.Map
}

func metadataOf(kind schema.GroupVersionKind) *metav1.PartialObjectMetadata {
	m := &metav1.PartialObjectMetadata{}
	m.SetGroupVersionKind(kind)
	return m
}

// start watches a kind, unless it does already or may not.
func (w *watches) start(ctx context.Context, kind schema.GroupVersionKind) (watched bool) {
	w.starting.Lock()
	defer w.starting.Unlock()
	if _, started := w.informers.Load(kind); started {
		return true
	}
	if w.gate.Allowed(ctx, kind) != nil {
		return false
	}
	informer, err := w.cache.GetInformer(ctx, metadataOf(kind), cache.BlockUntilSynced(false))
	if err != nil {
		return false
	}
	_, err = access.Handle(informer, func(before, after client.Object) {
		if after == nil {
			after = before
		}
		w.changed(kind, after)
	})
	if err == nil {
		w.informers.Store(kind, informer)
	}
	return err == nil
}

// synced reports whether the cache would answer for a kind without waiting.
func (w *watches) synced(kind schema.GroupVersionKind) bool {
	found, _ := w.informers.Load(kind)
	informer, started := found.(cache.Informer)
	return started && informer.HasSynced()
}

// version returns an object's resourceVersion, or "" when the watch does not know it.
func (w *watches) version(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) string {
	found := metadataOf(kind)
	if !w.synced(kind) || w.cache.Get(ctx, key, found) != nil {
		return ""
	}
	return found.ResourceVersion
}
