package persist

import (
	"context"
	"encoding/json"

	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/session"
)

// mark tells the targets of spec.references which kind their deletion must ask. It comes before their values are used.
func (r resolver) mark(ctx context.Context, v visit) error {
	if len(v.Unmarked) == 0 {
		return nil
	}
	own, err := r.client.GroupVersionKindFor(v.object)
	if err != nil {
		return err
	}
	key, value := session.Mark(own.GroupKind())
	patch, _ := json.Marshal(map[string]metav1.ObjectMeta{"metadata": {Annotations: map[string]string{key: value}}}) // It has only strings.

	for _, link := range v.Unmarked {
		target := &unstructured.Unstructured{}
		target.SetGroupVersionKind(link.Kind)
		target.SetNamespace(link.Namespace)
		target.SetName(link.Name)
		err := r.client.Patch(ctx, target, client.RawPatch(types.MergePatchType, patch), client.FieldOwner(owner.Manager+"-mark"))
		if client.IgnoreNotFound(err) != nil {
			return errors.Wrapf(err, "cannot annotate the %s %q, whose deletion is to wait for this object: let the provider patch it",
				link.Kind.Kind, link.Name)
		}
	}
	return nil
}
