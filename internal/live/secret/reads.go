package secret

import (
	"context"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reads is a client that reads each Secret once, so that all of one reconcile sees
// the same value.
type Reads struct {
	client.Client

	mu    sync.Mutex
	found map[client.ObjectKey]answer
}

type answer struct {
	secret *corev1.Secret
	err    error
}

// NewReads returns a client that has read nothing.
func NewReads(c client.Client) *Reads {
	return &Reads{Client: c, found: map[client.ObjectKey]answer{}}
}

// Secret returns one that is shared, and so not to be changed.
func (r *Reads) Secret(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	a, known := r.found[key]
	if !known {
		a.secret = &corev1.Secret{}
		a.err = r.Client.Get(ctx, key, a.secret)
		r.found[key] = a
	}
	return a.secret, a.err
}

// Get implements client.Reader.
func (r *Reads) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	secret, isSecret := into.(*corev1.Secret)
	if !isSecret {
		return r.Client.Get(ctx, key, into, opts...)
	}
	found, err := r.Secret(ctx, key)
	if err == nil {
		found.DeepCopyInto(secret)
	}
	return err
}

// Texts returns the values of a Secret, in the order of their keys.
func Texts(s *corev1.Secret) (texts []string) {
	for _, key := range slices.Sorted(maps.Keys(s.Data)) {
		texts = append(texts, string(s.Data[key]))
	}
	return texts
}
