package persist

import (
	"encoding/json"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/go-openapi/jsonpointer"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// document returns nil for an object that does not encode, which fails when it is stored.
// It has no empty list or map, since the digests in stored records were made without.
func document(mg resource.Managed) map[string]any {
	encoded, _ := json.Marshal(mg)
	doc, _ := number.Decode[map[string]any](encoded)
	return doc
}

// withEmpties encodes a document of mg, after adding to it the empty lists and maps
// of mg's spec. They are the user's, and mean something else than no value.
func withEmpties(doc map[string]any, mg resource.Managed) ([]byte, error) {
	if doc == nil {
		return json.Marshal(mg) // It says why there is no document.
	}
	object.Root(mg).AddEmpties(map[string]any{"spec": doc["spec"]}, object.InManifest)
	return json.Marshal(doc)
}

// parent returns the object that holds what a JSON pointer names, and the key
// in it. The object is nil when there is none.
func parent(list []any, pointer string) (holder map[string]any, key string) {
	slash := strings.LastIndex(pointer, "/")
	above, err := jsonpointer.New(pointer[:max(slash, 0)])
	if err != nil {
		return nil, ""
	}
	found, _, _ := above.Get(list) // A damaged record names nothing.
	holder, _ = found.(map[string]any)
	return holder, jsonpointer.Unescape(pointer[slash+1:])
}

func withoutNulls(v any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = withoutNulls(item)
		}
		return list
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			if field != nil {
				fields[key] = withoutNulls(field)
			}
		}
		return fields
	}
	return v
}
