package store

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/typedref/typedref/internal/live/access"
)

// pageSize bounds what a listing holds before it is stripped.
const pageSize = 100

// NewInformer returns one that holds no ConfigMap's data. That of a manager's cache
// would, even with only metadata: kubectl apply copies it all into an annotation.
func NewInformer(c metadata.Interface) toolscache.SharedIndexInformer {
	all := c.Resource(corev1.SchemeGroupVersion.WithResource("configmaps"))
	informer := toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			// At the version "0", the API server ignores the limit.
			o.ResourceVersion, o.Limit = "", pageSize
			page, err := all.List(ctx, o)
			if err != nil {
				return nil, err
			}
			for i := range page.Items {
				_, _ = access.StripMetadata(&page.Items[i]) // It never fails.
			}
			return page, nil
		},
		WatchFuncWithContext: all.Watch,
	}, &metav1.PartialObjectMetadata{}, 0, toolscache.Indexers{toolscache.NamespaceIndex: toolscache.MetaNamespaceIndexFunc})
	_ = informer.SetTransform(access.StripMetadata) // It fails only once the informer runs.
	return informer
}
