package persist

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// A resolver that typedref did not write says nothing of its fields, so what it
// adds inside lists of blocks is found by comparing JSON. Version 1 of the record
// did that for every resolver.

// A filling is the added fields of one list, by JSON pointer from the list.
type filling map[string]any

func fillingOf(stored record.Filling) filling {
	f := filling{}
	for at, raw := range stored.Values {
		f[at], _ = number.Decode[any](raw) // The record was decoded whole.
	}
	return f
}

// refill puts the recorded values back into each of mg's lists that a re-apply
// has reset. It returns mg's lists as the user wrote them, and the pointers of
// the recorded values that mg now has. What does not fit is resolved again.
func refill(mg resource.Managed, recorded map[string]record.Filling) (written map[string][]any, filled []string) {
	if len(recorded) == 0 {
		return nil, nil
	}
	doc, reset := document(mg), false
	written, stripped := blockLists(document(mg)), blockLists(document(mg))
	for at, list := range blockLists(doc) {
		f := fillingOf(recorded[at])
		switch {
		case digest(list) == recorded[at].Written:
			f.add(list)
			reset = true
		case f.remove(stripped[at]) && digest(stripped[at]) == recorded[at].Written:
			written[at] = stripped[at]
		default:
			continue
		}
		for pointer := range f {
			filled = append(filled, at+pointer)
		}
	}
	if reset {
		refilled := reflect.New(reflect.TypeOf(mg).Elem()).Interface().(resource.Managed)
		if b, err := withEmpties(doc, mg); err == nil && json.Unmarshal(b, refilled) == nil {
			overwrite(mg, refilled)
		}
	}
	return written, filled
}

// fillings returns what the object's lists hold beyond what the user wrote.
func (v visit) fillings(written map[string][]any) map[string]record.Filling {
	if written == nil && v.changed() {
		written = blockLists(document(v.stored))
	}
	if len(written) == 0 {
		return nil
	}
	all, resolved := map[string]record.Filling{}, blockLists(document(v.object))
	for at, list := range written {
		f := filling{}
		f.collect(nil, list, resolved[at])
		if len(f) > 0 {
			all[at] = record.Filling{Written: digest(list), Values: map[string]json.RawMessage{}}
		}
		for pointer, value := range f {
			all[at].Values[pointer], _ = json.Marshal(value) // It came from JSON.
		}
	}
	return all
}

// collect adds to f each field that resolved has and written lacks.
func (f filling) collect(at object.Path, written, resolved any) {
	switch w := written.(type) {
	case []any:
		if r, ok := resolved.([]any); ok && len(r) == len(w) {
			for i := range w {
				f.collect(at.Then(object.Index(i)), w[i], r[i])
			}
		}
	case map[string]any:
		r, _ := resolved.(map[string]any)
		for key, v := range r {
			if w[key] != nil {
				f.collect(at.Then(object.Field(key)), w[key], v)
			} else if v != nil {
				f[at.Then(object.Field(key)).Pointer()] = v
			}
		}
	}
}

// add writes f's values into list, and never over one of the user's.
func (f filling) add(list []any) {
	for _, at := range slices.Sorted(maps.Keys(f)) {
		if block, key := parent(list, at); block != nil && block[key] == nil {
			block[key] = f[at]
		}
	}
}

// remove takes f's values out of list, and reports whether it held them all.
func (f filling) remove(list []any) bool {
	for at, v := range f {
		block, key := parent(list, at)
		if block == nil || !reflect.DeepEqual(block[key], v) {
			return false
		}
		delete(block, key)
	}
	return true
}

// blockLists returns the outermost lists of blocks in doc's spec, by JSON pointer.
func blockLists(doc map[string]any) map[string][]any {
	lists := map[string][]any{}
	for at, v := range object.Values(map[string]any{"spec": doc["spec"]}) {
		if list, _ := v.([]any); len(at.UntilList()) == len(at) && holdsBlocks(list) {
			lists[at.Pointer()] = list
		}
	}
	return lists
}

// holdsBlocks tells a list that may have references inside from a list of values
// or of references: only a block has a composite field other than a policy.
func holdsBlocks(list []any) bool {
	for _, item := range list {
		block, _ := item.(map[string]any)
		for key, field := range block {
			switch field := field.(type) {
			case []any:
				return true
			case map[string]any:
				if key != "policy" || !isPolicy(field) {
					return true
				}
			}
		}
	}
	return false
}

func isPolicy(fields map[string]any) bool {
	for key := range fields {
		if key != "resolve" && key != "resolution" {
			return false
		}
	}
	return true
}

// digest ignores null fields, which the API server drops.
func digest(list []any) string {
	b, _ := json.Marshal(withoutNulls(list)) // It came from JSON.
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:12])
}
