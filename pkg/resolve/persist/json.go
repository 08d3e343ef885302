package persist

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/typedref/typedref/internal/live/owner"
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
	object.AddEmpties(map[string]any{"spec": doc["spec"]}, reflect.ValueOf(mg), object.JSONTag)
	return json.Marshal(doc)
}

// child extends a JSON pointer by a key.
func child(pointer, key string) string {
	return pointer + owner.Pointer([]owner.Step{{Name: key}})
}

// parent returns the object that holds what a JSON pointer names, and the key
// in it. The object is nil when there is none.
func parent(v any, pointer string) (map[string]any, string) {
	keys := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	for _, key := range keys[:len(keys)-1] {
		switch c := v.(type) {
		case map[string]any:
			v = c[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(c) {
				return nil, ""
			}
			v = c[i]
		}
	}
	holder, _ := v.(map[string]any)
	return holder, keys[len(keys)-1]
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
