package access

import (
	"context"

	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Observe calls changed for each object of a kind that comes, changes or goes.
// before or after is then nil. synced reports when those that were there are done.
func Observe[Object client.Object](
	ctx context.Context, c cache.Informers, kind schema.GroupVersionKind, changed func(before, after Object),
) (synced func() bool, err error) {
	informer, err := c.GetInformerForKind(ctx, kind, cache.BlockUntilSynced(false))
	if err != nil {
		return nil, errors.Wrapf(err, "cannot watch the kind %s", kind.Kind)
	}
	return Handle(informer, changed)
}

// StripMetadata is a transform for a watch of metadata alone. That would still hold
// an object's data, which kubectl apply copies into an annotation.
func StripMetadata(o any) (any, error) {
	if found, ok := o.(*metav1.PartialObjectMetadata); ok {
		found.Annotations, found.ManagedFields = nil, nil
	}
	return o, nil
}

// An Informer is a manager's or client-go's.
type Informer interface {
	AddEventHandler(toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error)
}

// Handle is Observe for an informer that is at hand.
func Handle[Object client.Object](informer Informer, changed func(before, after Object)) (synced func() bool, err error) {
	tell := func(before, after any) {
		if gone, ok := before.(toolscache.DeletedFinalStateUnknown); ok {
			before = gone.Obj
		}
		b, was := before.(Object)
		if a, is := after.(Object); was || is {
			changed(b, a)
		}
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { tell(nil, o) },
		UpdateFunc: tell,
		DeleteFunc: func(o any) { tell(o, nil) },
	})
	if err != nil {
		return nil, errors.Wrap(err, "cannot add to a watch")
	}
	return registration.HasSynced, nil
}
