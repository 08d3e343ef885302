package persist

import (
	"context"
	"reflect"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// undoneWithin tells a tool that answers each write from a person's apply.
	undoneWithin = 5 * time.Second
	firstPause   = 500 * time.Millisecond
	longestPause = 5 * time.Minute
	writeTimeout = 30 * time.Second
)

// A pause is how long the last write of an object's lists was put off.
type pause struct {
	length time.Duration
	// running is set while the next write is waiting.
	running bool
}

// postpones reports whether values that were put back stay in memory for now.
//
// A tool that re-applies after each change undoes our write in the middle of the
// reconcile, whose own writes then conflict, time after time. Terraform gets the
// values from memory just as well, so they are written later, and less and less often.
func (r resolver) postpones(ctx context.Context, v visit) bool {
	found, _ := r.written.Get(v.object.GetUID())
	last, recent := found.(pause)
	if !recent || !inController(ctx) || !v.onlyPutBack() {
		return false
	}
	if !last.running {
		next := pause{length: min(max(2*last.length, firstPause), longestPause)}
		r.written.Set(v.object.GetUID(), pause{length: next.length, running: true}, next.length+undoneWithin)
		key, kind := client.ObjectKeyFromObject(v.object), reflect.TypeOf(v.object).Elem()
		// The context ends with the reconcile.
		context.AfterFunc(ctx, func() {
			time.AfterFunc(next.length, func() { r.writeLate(context.WithoutCancel(ctx), key, kind, next) })
		})
	}
	return true
}

func (r resolver) writeLate(ctx context.Context, key client.ObjectKey, kind reflect.Type, next pause) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		mg := reflect.New(kind).Interface().(resource.Managed)
		if err := r.client.Get(ctx, key, mg); err != nil || meta.WasDeleted(mg) || meta.IsPaused(mg) {
			return client.IgnoreNotFound(err)
		}
		r.written.Set(mg.GetUID(), next, undoneWithin)
		v, err := r.resolve(ctx, mg)
		if err != nil || !v.onlyPutBack() {
			return err // Anything more is for a reconcile.
		}
		return r.store(ctx, v, next)
	})
	if err != nil {
		log.FromContext(ctx).V(1).Info("Resolved values were not put back, and the next reconcile will do so", "error", err)
	}
}
