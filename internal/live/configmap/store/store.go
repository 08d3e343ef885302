// Package store reads ConfigMaps for a running provider, and holds little of them.
package store

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/cache"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/access"
	"github.com/typedref/typedref/internal/live/configmap"
	"github.com/typedref/typedref/internal/live/decide"
)

// unusedFor is how long a value is kept after its last read: longer than a poll takes.
const unusedFor = 3 * time.Hour

// A Store makes no request for what has not changed. It watches
// every ConfigMap's name, labels and version, from its first use on, and holds
// only the values that have been read.
type Store struct {
	// Informer starts the watch, unless it runs.
	Informer func() (toolscache.SharedIndexInformer, error)

	gate   *access.Gate
	server configmap.Reader

	mu sync.Mutex
	// values has a history for each place.
	values *cache.Expiring
}

type place struct {
	client.ObjectKey
	key string
}

// A history is the last two versions that were read, the newer first. So a watch
// can tell whether a change was to the key, even when a reconcile has read it first.
type history [2]struct {
	version string
	value   configmap.Value
}

// New takes a manager's client, and a reader that has no cache.
func New(c client.Client, server client.Reader, informer func() (toolscache.SharedIndexInformer, error)) *Store {
	return &Store{Informer: sync.OnceValues(informer), gate: access.New(c), server: configmap.Through(server), values: cache.NewExpiring()}
}

func (s *Store) index(ctx context.Context, u decide.Urgency) (index toolscache.Indexer, err error) {
	kind := &metav1.PartialObjectMetadata{}
	kind.SetGroupVersionKind(configmap.Kind())
	err = s.gate.Read(ctx, kind, u, func(ctx context.Context) error {
		informer, err := s.Informer()
		if err != nil {
			return err
		}
		index = informer.GetIndexer()
		if !informer.HasSynced() && !toolscache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
			return ctx.Err()
		}
		return nil
	})
	return index, err
}

// Find implements configmap.Reader.
func (s *Store) Find(ctx context.Context, name client.ObjectKey, u decide.Urgency) (client.Object, error) {
	index, err := s.index(ctx, u)
	if err != nil {
		return nil, err
	}
	found, exists, err := index.GetByKey(name.String())
	if err == nil && !exists {
		err = kerrors.NewNotFound(corev1.Resource("configmaps"), name.Name)
	}
	object, _ := found.(client.Object)
	return object, err
}

// Select implements configmap.Reader.
func (s *Store) Select(ctx context.Context, namespace string, want map[string]string, u decide.Urgency) (found []client.Object, err error) {
	index, err := s.index(ctx, u)
	if err == nil {
		err = toolscache.ListAllByNamespace(index, namespace, labels.SelectorFromSet(want), func(o any) {
			found = append(found, o.(client.Object))
		})
	}
	return found, err
}

// Read implements configmap.Reader. It returns a newer value if the watch is behind.
func (s *Store) Read(ctx context.Context, found client.Object, key string) (configmap.Value, error) {
	at := place{client.ObjectKeyFromObject(found), key}
	if v, ok := s.Known(found, key); ok {
		return v, nil
	}
	whole, err := s.server.Find(ctx, at.ObjectKey, decide.Waiting)
	if err != nil {
		return configmap.Value{}, err
	}
	v, err := s.server.Read(ctx, whole, key)
	if err == nil {
		s.update(at, func(h *history) {
			if h[0].version != whole.GetResourceVersion() {
				h[1], h[0].version, h[0].value = h[0], whole.GetResourceVersion(), v
			}
		})
	}
	return v, err
}

// Known returns the value of just that version, if it has been read.
func (s *Store) Known(found client.Object, key string) (v configmap.Value, ok bool) {
	s.update(place{client.ObjectKeyFromObject(found), key}, func(h *history) {
		for _, read := range h {
			if read.version == found.GetResourceVersion() {
				v, ok = read.value, true
			}
		}
	})
	return v, ok
}

func (s *Store) update(at place, change func(*history)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, _ := s.values.Get(at)
	h, _ := found.(history)
	change(&h)
	s.values.Set(at, h, unusedFor)
}
