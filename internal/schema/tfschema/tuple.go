package tfschema

import (
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
)

// The SDK's form has no tuple and no collection of dynamic values, and upjet
// panics on both. They stand there as objects, with names that no schema has.
const (
	tupleMark = "#tuple"
	anyMark   = "#any"
)

func position(i int) string {
	return "#" + strconv.Itoa(i)
}

// Representable returns a type that upjet can convert to the SDK's form, and
// from which [Tuple] and [IsAny] read the original.
func Representable(t cty.Type) cty.Type {
	switch {
	case t.IsTupleType():
		attrs := map[string]cty.Type{tupleMark: cty.Bool}
		for i, e := range t.TupleElementTypes() {
			attrs[position(i)] = Representable(e)
		}
		return cty.Object(attrs)
	case t.IsObjectType():
		attrs := map[string]cty.Type{}
		var optional []string
		for name, e := range t.AttributeTypes() {
			attrs[name] = Representable(e)
			if t.AttributeOptional(name) {
				optional = append(optional, name)
			}
		}
		return cty.ObjectWithOptionalAttrs(attrs, optional)
	case !t.IsCollectionType():
		return t
	}
	elem := Representable(t.ElementType())
	if elem == cty.DynamicPseudoType {
		elem = cty.Object(map[string]cty.Type{anyMark: elem})
	}
	switch {
	case t.IsListType():
		return cty.List(elem)
	case t.IsSetType():
		return cty.Set(elem)
	}
	return cty.Map(elem)
}

// Tuple returns the elements of a block that stands for a tuple.
func Tuple(block *schema.Resource) (elements []*schema.Schema, ok bool) {
	if block == nil || block.Schema[tupleMark] == nil {
		return nil, false
	}
	for i := range len(block.Schema) - 1 {
		elements = append(elements, block.Schema[position(i)])
	}
	return elements, true
}

// IsAny reports whether a block stands for a collection's dynamic element.
func IsAny(block *schema.Resource) bool {
	return block != nil && block.Schema[anyMark] != nil
}

// NeedsJSON reports whether a field is a tuple, or a collection of tuples or of
// dynamic values, for which there is no Go type.
func NeedsJSON(field *schema.Schema) bool {
	block := Block(Leaf(field))
	return IsAny(block) || (block != nil && block.Schema[tupleMark] != nil)
}
