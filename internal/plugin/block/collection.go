package block

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// An element's key counts only in a map or an object.
type element struct {
	key, value cty.Value
}

func isPresent(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull()
}

func elementsOf(v cty.Value) (elements []element) {
	if !isPresent(v) {
		return nil
	}
	for it := v.ElementIterator(); it.Next(); {
		key, value := it.Element()
		elements = append(elements, element{key, value})
	}
	return elements
}

// elementAt returns null for an element that a list or a map lacks.
func elementAt(collection, key cty.Value) cty.Value {
	if !isPresent(collection) || collection.HasIndex(key).False() {
		return cty.NullVal(collection.Type().ElementType())
	}
	return collection.Index(key)
}

// collect makes a value of a type that has elements. It fails only when dynamic ones have no type in common.
func collect(t cty.Type, elements []element) (cty.Value, error) {
	isAlike := t.IsCollectionType() && len(elements) > 0 &&
		!slices.ContainsFunc(elements, func(e element) bool { return !e.value.Type().Equals(t.ElementType()) })

	if t.IsMapType() || t.IsObjectType() {
		byKey := make(map[string]cty.Value, len(elements))
		for _, e := range elements {
			byKey[e.key.AsString()] = e.value
		}
		switch {
		case t.IsObjectType():
			return cty.ObjectVal(byKey), nil
		case isAlike:
			return cty.MapVal(byKey), nil
		}
		return convert.Convert(cty.ObjectVal(byKey), t)
	}

	values := make([]cty.Value, len(elements))
	for i, e := range elements {
		values[i] = e.value
	}
	switch {
	case t.IsTupleType():
		return cty.TupleVal(values), nil
	case isAlike && t.IsSetType():
		return cty.SetVal(values), nil
	case isAlike:
		return cty.ListVal(values), nil
	}
	return convert.Convert(cty.TupleVal(values), t)
}

// eachElement replaces the elements of a value, and leaves it as it is if the new ones do not fit.
func eachElement(v cty.Value, replace func(key, value cty.Value) cty.Value) cty.Value {
	elements := elementsOf(v)
	if len(elements) == 0 {
		return v
	}
	for i, e := range elements {
		elements[i].value = replace(e.key, e.value)
	}
	replaced, err := collect(v.Type(), elements)
	if err != nil {
		return v
	}
	return replaced
}
