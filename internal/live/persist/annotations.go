package persist

import (
	"context"
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NewAnnotationUpdater returns an updater for managed.WithCriticalAnnotationUpdater.
//
// A tool that re-applies a list of blocks does so in the middle of a creation.
// crossplane-runtime's updater then tries for some 50 ms, from a cache that may be
// behind, and if it fails the new resource is lost. This one goes on with a
// patch of the annotations alone, which cannot conflict.
func NewAnnotationUpdater(c client.Client) managed.CriticalAnnotationUpdater {
	stock := managed.NewRetryingCriticalAnnotationUpdater(c)
	return managed.CriticalAnnotationUpdateFn(func(ctx context.Context, o client.Object) error {
		// Strings always encode.
		patch, _ := json.Marshal(map[string]metav1.ObjectMeta{"metadata": {UID: o.GetUID(), Annotations: o.GetAnnotations()}})
		if err := stock.UpdateCriticalAnnotations(ctx, o); !kerrors.IsConflict(err) {
			return err
		}
		return errors.Wrap(c.Patch(ctx, o, client.RawPatch(types.MergePatchType, patch)), "cannot patch critical annotations")
	})
}
