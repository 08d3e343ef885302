package tfvalue

import (
	"encoding/json"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// Complete returns a value as a configuration must have it: Terraform wants each
// attribute of an object that is not a block, if only as null.
func Complete(v any, s *schema.Schema) any {
	fill := func(v any, is shape) {
		if given, ok := v.(map[string]any); ok && is.kind == structure {
			for name := range is.fields {
				if _, ok := given[name]; !ok {
					given[name] = nil
				}
			}
		}
	}
	return rebuild(v, s, func(v any, s *schema.Schema, is shape) any {
		elements, _ := v.([]any)
		switch {
		case is.kind == structure && (s.MaxItems == 1 || s.ConfigMode == schema.SchemaConfigModeAttr):
			fill(v, is)
		case is.element != nil && s.ConfigMode == schema.SchemaConfigModeAttr:
			if byKey, ok := v.(map[string]any); ok {
				for e := range maps.Values(byKey) {
					elements = append(elements, e)
				}
			}
			for _, e := range elements {
				fill(e, shapeOf(is.element))
			}
		}
		return v
	})
}

// Typed puts each dynamic value beside its type, as a state and a provider's own
// protocol have it. The type is the one that the same JSON has in a configuration.
func Typed(v any, s *schema.Schema) any {
	return rebuild(v, s, func(v any, _ *schema.Schema, is shape) any {
		if is.kind != dynamic {
			return v
		}
		text, _ := json.Marshal(v) // It was decoded from JSON.
		t, _ := ctyjson.ImpliedType(text)
		described, _ := ctyjson.MarshalType(t)
		plain, _ := number.Decode[any](described)
		return map[string]any{"value": v, "type": plain}
	})
}

// Untyped is the inverse of Typed, for a state file. It also takes the quotes off
// the numbers that have been given them there.
func Untyped(v any, s *schema.Schema) any {
	return rebuild(v, s, func(v any, s *schema.Schema, is shape) any {
		if text, quoted := v.(string); quoted && tfschema.IsNumber(s.Type) && number.IsInteger(text) {
			return number.Native(json.Number(text))
		}
		if is.kind != dynamic {
			return v
		}
		text, _ := json.Marshal(v) // It was decoded from JSON.
		value, err := ctyjson.Unmarshal(text, cty.DynamicPseudoType)
		if err != nil {
			return v
		}
		text, err = (ctyjson.SimpleJSONValue{Value: value}).MarshalJSON()
		if err != nil {
			return v
		}
		plain, _ := number.Decode[any](text)
		return Native(plain)
	})
}

// Native gives each json.Number of a value the Go type that upjet's maps have, in place.
func Native(v any) any {
	return Map(v, func(leaf any) any {
		if n, ok := leaf.(json.Number); ok {
			return number.Native(n)
		}
		return leaf
	})
}

// QuoteLarge puts the large integers of a state in quotes, in place. An SDKv2 plugin decodes
// a state's JSON through float64, and reads a quoted number as that number.
func QuoteLarge(attributes map[string]any) (changed bool) {
	Map(attributes, func(v any) any {
		if text, ok := number.LargeText(v); ok && number.IsInteger(text) {
			changed = true
			return text
		}
		return v
	})
	return changed
}

// HasUntypedPastInt64 reports whether a dynamic part of a value has an integer past
// int64. With no type to say otherwise, that would be a string once it is in quotes.
func HasUntypedPastInt64(v any, s *schema.Schema) (found bool) {
	rebuild(v, s, func(v any, _ *schema.Schema, is shape) any {
		if is.kind == dynamic {
			Map(v, func(leaf any) any {
				text, _ := number.LargeText(leaf)
				found = found || IsPastInt64(text)
				return leaf
			})
		}
		return v
	})
	return found
}

// Map replaces each primitive of a decoded JSON value, in place.
func Map(v any, f func(any) any) any {
	switch v := v.(type) {
	case map[string]any:
		for k, e := range v {
			v[k] = Map(e, f)
		}
	case []any:
		for i, e := range v {
			v[i] = Map(e, f)
		}
	default:
		return f(v)
	}
	return v
}

// Shown returns a state's value as status has it: without the null and empty
// fields that make up most of a deep block. It is nil if the whole is empty.
func Shown(v any, s *schema.Schema) any {
	return without(v, s, func(any, *schema.Schema) bool { return false })
}

// Arguments returns what late initialization should take of a value. As in upjet,
// that is nothing that only the vendor sets, and no zero, which is how an SDKv2
// provider says "not set".
func Arguments(v any, s *schema.Schema) any {
	return without(v, s, func(v any, field *schema.Schema) bool {
		return (field.Computed && !field.Optional) || (field.Optional && tfschema.GoType(field.Type) != "" && isZero(v))
	})
}

func without(v any, s *schema.Schema, unwanted func(v any, field *schema.Schema) bool) any {
	v = rebuild(v, s, func(v any, _ *schema.Schema, is shape) any {
		if fields, ok := v.(map[string]any); ok && is.kind == structure {
			maps.DeleteFunc(fields, func(name string, e any) bool { return isEmpty(e, is.fields[name]) || unwanted(e, is.fields[name]) })
		}
		return v
	})
	if isEmpty(v, s) {
		return nil
	}
	return v
}

func isEmpty(v any, s *schema.Schema) bool {
	elements, _ := v.([]any)
	byKey, _ := v.(map[string]any)
	return v == nil || (tfschema.IsCollection(s.Type) && !s.Required && len(elements)+len(byKey) == 0)
}
