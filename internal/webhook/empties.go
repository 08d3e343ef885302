package webhook

import (
	"encoding/json"

	"github.com/pkg/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// A specOnly is as much of an object as has the user's empty lists and maps.
type specOnly struct {
	metav1.TypeMeta `json:",inline"`
	Spec            map[string]any `json:"spec"`
}

// restoreEmpties gives a converted object each empty list and map of its source's
// spec, if its own version has a field of that name and shape in that place.
func restoreEmpties(scheme *runtime.Scheme, sourceJSON, convertedJSON []byte) ([]byte, error) {
	source, err := number.Decode[specOnly](sourceJSON)
	if err != nil {
		return nil, err
	}
	wished, err := number.Decode[specOnly](convertedJSON)
	if err != nil {
		return nil, err
	}
	if !copyEmpties(wished.Spec, source.Spec) {
		return convertedJSON, nil
	}

	// The Go type takes what fits it. Decoding goes on past a field of another shape.
	typed, err := scheme.New(wished.GroupVersionKind())
	if err != nil {
		return nil, errors.Wrap(err, "cannot find the converted object's type")
	}
	wishedJSON, _ := json.Marshal(wished) // It has just been decoded.
	_ = json.Unmarshal(wishedJSON, typed)

	converted, err := number.Decode[map[string]any](convertedJSON)
	if err != nil {
		return nil, err
	}
	object.Root(typed).AddEmpties(converted, object.InManifest)
	restored, err := json.Marshal(converted)
	return restored, errors.Wrap(err, "cannot encode the converted object")
}

// copyEmpties adds to one decoded document the empty collections that only another
// has, and reports whether there was one.
func copyEmpties(to, from any) (copied bool) {
	toBlocks, fromBlocks := asBlocks(to), asBlocks(from)
	if len(toBlocks) != len(fromBlocks) {
		return false // A conversion of the author's has regrouped them.
	}
	for i := range toBlocks {
		toFields, _ := toBlocks[i].(map[string]any)
		fromFields, _ := fromBlocks[i].(map[string]any)
		for name, value := range fromFields {
			switch {
			case toFields[name] != nil:
				copied = copyEmpties(toFields[name], value) || copied
			case toFields != nil && value != nil && tfvalue.IsEmpty(value):
				toFields[name], copied = value, true
			}
		}
	}
	return copied
}

// asBlocks takes an embedded object for the list of one that it is in another version.
func asBlocks(v any) []any {
	if list, ok := v.([]any); ok {
		return list
	}
	return []any{v}
}
