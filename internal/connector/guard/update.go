package guard

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// update is the client's, except that the empty lists and maps of a spec stay in it.
func update(ctx context.Context, c client.Client, o client.Object, opts ...client.UpdateOption) error {
	text, err := json.Marshal(o)
	if err != nil {
		return errors.Wrap(err, "cannot encode the object")
	}
	encoded, err := number.Decode[map[string]any](text)
	if err != nil {
		return err
	}
	if !object.Root(o).AddEmpties(encoded, object.InManifest) {
		return c.Update(ctx, o, opts...)
	}

	whole := &unstructured.Unstructured{Object: encoded}
	kind, err := c.GroupVersionKindFor(o)
	if err != nil {
		return err
	}
	whole.SetGroupVersionKind(kind)
	if err := c.Update(ctx, whole, opts...); err != nil {
		return err
	}
	stored, _ := json.Marshal(whole) // It has just been decoded.
	reflect.ValueOf(o).Elem().SetZero()
	return errors.Wrap(json.Unmarshal(stored, o), "cannot decode the stored object")
}
