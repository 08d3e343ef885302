package guard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// unusedFor is how long a Secret is kept after its last read: longer than a poll takes.
	unusedFor    = 3 * time.Hour
	readPatience = 10 * time.Second
)

func secretKind() schema.GroupVersionKind {
	return corev1.SchemeGroupVersion.WithKind("Secret")
}

// secrets holds only the Secrets that have been read, and asks the API server for
// one only when the watch shows another version.
type secrets struct {
	watches *watches
	server  client.Reader
	kept    *cache.Expiring
	// holdsNone leaves kept empty.
	holdsNone bool

	mu sync.Mutex
	// readers has, for each Secret, the objects that read it and what they found.
	readers map[client.ObjectKey]map[types.NamespacedName]content
}

// A content is a checksum of a Secret's data, and of its UID, since one that is made again
// must be held again. The zero content equals no Secret's.
type content [sha256.Size]byte

func contentOf(s *corev1.Secret, err error) content {
	switch {
	case kerrors.IsNotFound(err):
		return sha256.Sum256(nil)
	case err != nil:
		return content{}
	}
	data, _ := json.Marshal(s.Data) // Bytes always encode.
	return sha256.Sum256(append(data, s.UID...))
}

func newSecrets(w *watches, server client.Reader) *secrets {
	return &secrets{watches: w, server: server, kept: cache.NewExpiring(), readers: map[client.ObjectKey]map[types.NamespacedName]content{}}
}

// get returns a Secret that is shared, and so not to be changed.
func (s *secrets) get(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	if key.Name == "" || key.Namespace == "" {
		return nil, kerrors.NewNotFound(corev1.Resource("secrets"), key.Name) // As a cache answers.
	}
	s.watches.start(ctx, secretKind())
	kept, _ := s.kept.Get(key)
	found, _ := kept.(*corev1.Secret)
	if found == nil || found.ResourceVersion != s.watches.version(ctx, secretKind(), key) {
		s.kept.Delete(key)
		found = &corev1.Secret{}
		if err := s.server.Get(ctx, key, found); err != nil {
			return nil, err
		}
	}
	if !s.holdsNone {
		s.kept.Set(key, found, unusedFor)
	}
	return found, nil
}

func (s *secrets) note(reader types.NamespacedName, key client.ObjectKey, found content) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readers[key] == nil {
		s.readers[key] = map[types.NamespacedName]content{}
	}
	s.readers[key][reader] = found
}

// outdated returns the objects that found other data in a Secret than it has now.
// Their reconciles note them again, if they still read it.
func (s *secrets) outdated(key client.ObjectKey) (readers []types.NamespacedName) {
	s.mu.Lock()
	isRead := len(s.readers[key]) > 0
	s.mu.Unlock()
	if !isRead {
		return nil
	}

	ctx, cancel := context.WithTimeout(context.Background(), readPatience)
	defer cancel()
	now := contentOf(s.get(ctx, key))

	s.mu.Lock()
	defer s.mu.Unlock()
	for reader, found := range s.readers[key] {
		if found != now || now == (content{}) {
			readers = append(readers, reader)
			delete(s.readers[key], reader)
		}
	}
	return readers
}

func (s *secrets) forget(reader types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.readers, func(_ client.ObjectKey, readers map[types.NamespacedName]content) bool {
		delete(readers, reader)
		return len(readers) == 0
	})
}

// Watch calls read, which gets a Secret for an object, and wakes the object when
// the Secret appears, goes, or holds other data.
func (g *Guard) Watch(reader types.NamespacedName, key client.ObjectKey, read func() (*corev1.Secret, error)) (*corev1.Secret, error) {
	if g == nil {
		return read()
	}
	g.secrets.note(reader, key, content{}) // A change during the read counts too.
	found, err := read()
	g.secrets.note(reader, key, contentOf(found, err))
	return found, err
}

// Lacks reports whether a Secret is known not to exist.
func (g *Guard) Lacks(ctx context.Context, key client.ObjectKey) bool {
	if g == nil || !g.watches.start(ctx, secretKind()) {
		return false
	}
	return g.watches.synced(secretKind()) && g.watches.version(ctx, secretKind(), key) == ""
}
