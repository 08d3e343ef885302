package tfvalue

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// A Difference is a place where a configuration asks for other than a state has.
type Difference struct {
	Path       object.Path
	Want, Have any
}

// Differences compares one field, and returns the deepest places that it can. It knows
// nothing of a plugin's own rules, such as that case does not matter.
func Differences(at object.Path, want, have any, s *schema.Schema) (found []Difference) {
	whole := []Difference{{Path: at, Want: want, Have: have}}
	switch {
	case s == nil || (want == nil && (s.Computed || isZero(have))):
		return nil
	case want == nil || have == nil:
		return unless(IsEmpty(want) && IsEmpty(have), whole)
	}
	is := shapeOf(s)
	wantList, _ := want.([]any)
	haveList, _ := have.([]any)
	wantByKey, _ := want.(map[string]any)
	haveByKey, _ := have.(map[string]any)
	switch {
	case is.kind == primitive || is.kind == dynamic:
		return unless(sameLeaves(want, have), whole)
	case len(wantList) != len(haveList):
		return whole
	case s.Type == schema.TypeSet && len(wantList) > 1:
		lacks := func(w any) bool {
			return !slices.ContainsFunc(haveList, func(h any) bool { return len(Differences(nil, w, h, is.element)) == 0 })
		}
		return unless(!slices.ContainsFunc(wantList, lacks), whole)
	}
	for i := range wantList {
		if is.kind == list || i < len(is.positions) {
			found = append(found, Differences(at.Then(object.Index(i)), wantList[i], haveList[i], is.at(i))...)
		}
	}
	keys := slices.Concat(slices.Collect(maps.Keys(wantByKey)), slices.Collect(maps.Keys(haveByKey)))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		found = append(found, Differences(at.Then(object.Field(key)), wantByKey[key], haveByKey[key], is.under(key))...)
	}
	return found
}

func unless(same bool, differences []Difference) []Difference {
	if same {
		return nil
	}
	return differences
}

// IsEmpty reports whether a value is null, or a collection with no element.
func IsEmpty(v any) bool {
	elements, isList := v.([]any)
	byKey, isMap := v.(map[string]any)
	return v == nil || ((isList || isMap) && len(elements)+len(byKey) == 0)
}

// isZero is how an SDKv2 provider says "not set".
func isZero(v any) bool {
	return IsEmpty(v) || IsZeroPrimitive(v)
}

// IsZeroPrimitive reports whether a value is false, 0 or "".
func IsZeroPrimitive(v any) bool {
	text, _ := number.Text(v)
	return v == "" || v == false || text == "0"
}

// sameLeaves takes a number for the same whatever its Go type, and in quotes too.
func sameLeaves(a, b any) bool {
	switch a := a.(type) {
	case []any:
		other, _ := b.([]any)
		return slices.EqualFunc(a, other, sameLeaves)
	case map[string]any:
		other, _ := b.(map[string]any)
		return maps.EqualFunc(a, other, sameLeaves)
	}
	return leaf(a) == leaf(b)
}

func leaf(v any) any {
	if text, isNumber := number.Text(v); isNumber {
		return text
	}
	return v
}
