package tfvalue

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
)

// A Mismatch is a part of a value that its type does not allow.
type Mismatch struct {
	// Path is below the value. Its keys are the user's, and so is Value.
	Path  object.Path
	Value any
	// Want and Fix hold nothing of the value.
	Want, Fix string
	// Hint is a better Fix, which may show a little of it.
	Hint string
}

// Check finds what Terraform would refuse, and what it or upjet would drop or
// change without a word. It returns nil for a sound value.
func Check(v any, s *schema.Schema) *Mismatch {
	if v == nil || s == nil {
		return nil
	}
	is := shapeOf(s)
	elements, isList := v.([]any)
	byKey, isObject := v.(map[string]any)
	switch {
	case is.kind == dynamic:
		return nil
	case is.kind == primitive:
		return checkPrimitive(v, s.Type)
	case is.kind == list && !isList:
		return &Mismatch{Value: v, Want: "a list", Fix: "put it in [ ], even if it is one block"}
	case is.kind == list && s.MaxItems > 0 && len(elements) > s.MaxItems:
		return &Mismatch{Value: v, Want: fmt.Sprintf("a list of at most %d", s.MaxItems), Fix: "remove the others"}
	case is.kind == tuple && (!isList || len(elements) != len(is.positions)):
		return &Mismatch{Value: v, Want: fmt.Sprintf("a list of exactly %d", len(is.positions)), Fix: "give each element"}
	case (is.kind == dictionary || is.kind == structure) && !isObject:
		return &Mismatch{Value: v, Want: "an object", Fix: "give names and their values"}
	}
	for i, e := range elements {
		if m := Check(e, is.at(i)); m != nil {
			return m.below(object.Index(i))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if is.under(key) == nil {
			names := slices.Sorted(maps.Keys(is.fields))
			fix := "use Terraform's names, such as " + strings.Join(names[:min(len(names), 8)], ", ")
			return &Mismatch{Value: key, Want: "the name of one of its fields", Fix: fix, Hint: spell.Hint(key, names, fix)}
		}
		if m := Check(byKey[key], is.under(key)); m != nil {
			return m.below(object.Field(key))
		}
	}
	return CheckOneType(v, s)
}

// CheckOneType finds a collection whose elements Terraform would convert.
func CheckOneType(v any, s *schema.Schema) *Mismatch {
	areBlocks := tfschema.Block(s) != nil && s.ConfigMode != schema.SchemaConfigModeAttr
	if shapeOf(s).element != nil && !areBlocks && !ofOneType([]any{v}, s) {
		return &Mismatch{Value: v, Want: "a collection of one type", Fix: "give its elements the same form, with strings in the same places"}
	}
	return nil
}

func (m *Mismatch) below(step object.Step) *Mismatch {
	m.Path = object.Path{step}.Then(m.Path...)
	return m
}

func checkPrimitive(v any, t schema.ValueType) *Mismatch {
	text, isNumber := number.Text(v)
	quoted, isString := v.(string)
	_, isBool := v.(bool)
	switch {
	case t == schema.TypeString && !isString:
		return &Mismatch{Value: v, Want: "a string", Fix: "put it in quotes"}
	case t == schema.TypeBool && !isBool:
		return &Mismatch{Value: v, Want: "a bool", Fix: "write true or false, without quotes"}
	case t == schema.TypeInt:
		if _, err := number.Int64(text); err != nil {
			return &Mismatch{Value: v, Want: "a whole number in the range of an int64", Fix: "write one, without quotes"}
		}
	case t == schema.TypeFloat && !isNumber && !IsPastInt64(quoted):
		return &Mismatch{Value: v, Want: "a number", Fix: "write one, without quotes"}
	}
	return nil
}

// IsPastInt64 reports whether text is an integer that Kubernetes would round. In
// a JSON field, such a number is written in quotes.
func IsPastInt64(text string) bool {
	_, err := number.Int64(text)
	return err != nil && number.IsInteger(text)
}
