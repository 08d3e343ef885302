package block

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
)

// A Mistake is a place where a configuration does not fit its schema. Its text shows no value.
type Mistake struct {
	Path object.Path
	// Value is nil unless it is what is wrong.
	Value any
	// Problem ends in the fix.
	Problem string
}

func (m Mistake) Error() string {
	return m.Path.String() + ": " + m.Problem
}

// Configuration reads JSON as Terraform reads it from a file, except that text is only text.
// Its error is a Mistake.
func (b *Block) Configuration(doc map[string]any) (cty.Value, error) {
	return b.read(nil, doc)
}

func (b *Block) read(at object.Path, v any) (cty.Value, error) {
	given, isObject := plain(v).(map[string]any)
	if !isObject {
		return cty.NilVal, notA(at, v, b.Type)
	}
	for name, value := range given {
		if b.Fields[name] == nil && value != nil {
			hint := spell.Hint(name, slices.Collect(maps.Keys(b.Fields)), "remove it")
			return cty.NilVal, Mistake{Path: at.Then(object.Field(name)), Problem: "the plugin has no such argument: " + hint}
		}
	}

	attributes := make(map[string]cty.Value, len(b.Fields))
	for _, name := range slices.Sorted(maps.Keys(b.Fields)) {
		value, err := b.Fields[name].read(at.Then(object.Field(name)), plain(given[name]))
		if err != nil {
			return cty.NilVal, err
		}
		attributes[name] = value
	}
	return cty.ObjectVal(attributes), nil
}

func (f *Field) read(at object.Path, v any) (cty.Value, error) {
	switch {
	case v == nil && (f.Required || f.MinItems > 0):
		return cty.NilVal, Mistake{Path: at, Problem: "the plugin requires it: give it a value"}
	case v == nil:
		return f.absent(), nil
	case f.Computed && !f.Optional:
		return cty.NilVal, Mistake{Path: at, Problem: "only the vendor sets it: remove it"}
	case f.Nested == nil:
		return readValue(at, v, f.Type)
	case f.IsBlock:
		return f.readBlocks(at, v)
	case f.Type.IsObjectType():
		return f.Nested.read(at, v)
	}
	return readElements(at, v, f.Type, func(at object.Path, v any) (cty.Value, error) {
		if v == nil {
			return f.Nested.Null(), nil
		}
		return f.Nested.read(at, v)
	})
}

// readBlocks takes one block and a list of one for the same.
func (f *Field) readBlocks(at object.Path, v any) (cty.Value, error) {
	if f.Type.IsMapType() {
		return readElements(at, v, f.Type, f.Nested.read)
	}
	blocks, isList := v.([]any)
	if !isList {
		blocks = []any{v}
	}

	most := f.MaxItems
	if f.Type.IsObjectType() {
		most = 1
	}
	switch n := len(blocks); {
	case n < f.MinItems:
		return cty.NilVal, Mistake{Path: at, Problem: fmt.Sprintf("it has %s: give it at least %d", spell.Count(n, "element"), f.MinItems)}
	case most > 0 && n > most:
		return cty.NilVal, Mistake{Path: at, Problem: fmt.Sprintf("it has %s: keep at most %d", spell.Count(n, "element"), most)}
	case n == 0:
		return f.absent(), nil
	case f.Type.IsObjectType():
		return f.Nested.read(at, blocks[0])
	}
	return readElements(at, blocks, f.Type, f.Nested.read)
}

func readValue(at object.Path, v any, t cty.Type) (cty.Value, error) {
	v = plain(v)
	switch {
	case v == nil:
		return cty.NullVal(t), nil
	case t == cty.DynamicPseudoType:
		return readDynamic(at, v)
	case t.IsCollectionType():
		return readElements(at, v, t, func(at object.Path, v any) (cty.Value, error) { return readValue(at, v, t.ElementType()) })
	case t.IsObjectType():
		return readObject(at, v, t)
	}

	// A primitive or a tuple.
	value, err := readDynamic(at, v)
	if err == nil {
		value, err = convert.Convert(value, t)
	}
	if err != nil {
		return cty.NilVal, notA(at, v, t)
	}
	return value, nil
}

// readObject takes an attribute that is left out for null, as a Go type's omitempty needs.
func readObject(at object.Path, v any, t cty.Type) (cty.Value, error) {
	b := &Block{Type: t, Fields: map[string]*Field{}}
	for name, below := range t.AttributeTypes() {
		b.Fields[name] = &Field{Type: below, Optional: true}
	}
	return b.read(at, v)
}

func readDynamic(at object.Path, v any) (cty.Value, error) {
	anything := func(at object.Path, v any) (cty.Value, error) { return readValue(at, v, cty.DynamicPseudoType) }
	switch v := v.(type) {
	case string:
		return cty.StringVal(v), nil
	case bool:
		return cty.BoolVal(v), nil
	case []any:
		return readElements(at, v, cty.EmptyTuple, anything)
	case map[string]any:
		return readElements(at, v, cty.EmptyObject, anything)
	}

	// By its digits, as from a file: the float64 nearest to 0.1 is not 0.1.
	digits, _ := number.Text(v)
	n, err := cty.ParseNumberVal(digits)
	if err != nil {
		return cty.NilVal, notA(at, v, cty.Number)
	}
	return n, nil
}

func readElements(at object.Path, v any, t cty.Type, read func(object.Path, any) (cty.Value, error)) (cty.Value, error) {
	list, isList := v.([]any)
	byKey, isMap := v.(map[string]any)
	if hasKeys := t.IsMapType() || t.IsObjectType(); (hasKeys && !isMap) || (!hasKeys && !isList) {
		return cty.NilVal, notA(at, v, t)
	}

	var elements []element
	for i, e := range list {
		value, err := read(at.Then(object.Index(i)), e)
		if err != nil {
			return cty.NilVal, err
		}
		elements = append(elements, element{value: value})
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		value, err := read(at.Then(object.Key(key)), byKey[key])
		if err != nil {
			return cty.NilVal, err
		}
		elements = append(elements, element{cty.StringVal(key), value})
	}

	collection, err := collect(t, elements)
	if err != nil {
		return cty.NilVal, Mistake{Path: at, Problem: "its elements have different types: give them one"}
	}
	return collection, nil
}

func notA(at object.Path, v any, t cty.Type) Mistake {
	return Mistake{Path: at, Value: v, Problem: "the plugin takes the type " + t.FriendlyName() + " there: correct the value"}
}

// plain returns a value as decoded JSON. An author's function may have put any Go type there.
func plain(v any) any {
	switch v.(type) {
	case nil, string, bool, float64, int, int64, json.Number, []any, map[string]any:
		return v
	}
	text, err := json.Marshal(v)
	if err != nil {
		return v
	}
	decoded, _ := number.Decode[any](text) // It has just been encoded.
	return decoded
}
