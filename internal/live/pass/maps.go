package pass

import (
	"maps"
	"slices"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// Map resolves one reference for each key. The record has the keys that it set,
// so that they go with their references and literal keys stay.
func Map[V Value, R any](r *Pass, path string, values *map[string]V, refs *map[string]*R, from *lookup.Source, at ...object.Step) {
	if len(*values)+len(*refs) == 0 && !r.remembers {
		return
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(*values)), maps.Keys(*refs))
	slices.Sort(keys)
	keys = slices.Compact(keys)
	if r.turn == writing {
		setKeys(r, object.Fill(path, at), values, keys)
		return
	}
	r.field(decide.Map, path, at, from, typeOf[V](), refs)
	for _, key := range keys {
		f := r.field(decide.Key, path, at, from, typeOf[V](), refs)
		f.At, f.Place = record.KeyAt(f.At, key), record.KeyAt(f.Place, key)
		if v, ok := (*values)[key]; ok {
			f.Values = []string{textOf(v)}
		}
		if ref := (*refs)[key]; ref != nil {
			addRef(r, f, ref)
		}
	}
}

func setKeys[V Value](r *Pass, at string, values *map[string]V, keys []string) {
	hadKeys := len(*values) > 0
	for _, key := range keys {
		setKey(values, key, r.writeAt(record.KeyAt(at, key)))
	}

	// An empty map empties the vendor's, so only a manifest may ask for one.
	if hadKeys && len(*values) == 0 && !r.open().Facts.Declares(at) {
		*values = nil
	}
}

func setKey[V Value](values *map[string]V, key string, w write) {
	switch {
	case !w.setValues:
	case len(w.values) == 0:
		delete(*values, key)
	case *values == nil:
		*values = map[string]V{key: fromScalar[V](w.values[0])}
	default:
		(*values)[key] = fromScalar[V](w.values[0])
	}
}
