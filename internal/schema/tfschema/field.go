package tfschema

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// IsCollection reports whether t is a list, a set or a map.
func IsCollection(t schema.ValueType) bool {
	return t == schema.TypeList || t == schema.TypeSet || t == schema.TypeMap
}

// Block returns the block that a field holds, or nil.
func Block(field *schema.Schema) *schema.Resource {
	if field == nil {
		return nil
	}
	block, _ := field.Elem.(*schema.Resource)
	return block
}

// Elem returns a collection's element, or nil when that is a block.
func Elem(field *schema.Schema) *schema.Schema {
	switch elem := field.Elem.(type) {
	case *schema.Schema:
		return elem
	case schema.ValueType:
		return &schema.Schema{Type: elem}
	case nil:
		return &schema.Schema{Type: schema.TypeString}
	}
	return nil
}

// GoType returns the Go type that upjet gives a primitive, or "" for any other
// type. These are the types that a reference can fill.
func GoType(t schema.ValueType) string {
	switch t {
	case schema.TypeString:
		return "string"
	case schema.TypeBool:
		return "bool"
	case schema.TypeInt:
		return "int64"
	case schema.TypeFloat:
		return "float64"
	default:
		return ""
	}
}

// Fillable reports whether a reference can fill a value of the named Go type.
func Fillable(goType string) bool {
	for t := schema.TypeBool; t <= schema.TypeSet; t++ {
		if goType != "" && GoType(t) == goType {
			return true
		}
	}
	return false
}

// Leaf looks through collections for the primitive or dynamic value that a field
// holds. For a block, it returns the collection that has the block as its Elem.
func Leaf(field *schema.Schema) *schema.Schema {
	for depth := 0; field != nil && IsCollection(field.Type) && Block(field) == nil && depth < MaxDepth; depth++ {
		field = Elem(field)
	}
	return field
}

// LeafType is the Type of a field's Leaf, or TypeInvalid.
func LeafType(field *schema.Schema) schema.ValueType {
	if leaf := Leaf(field); leaf != nil {
		return leaf.Type
	}
	return schema.TypeInvalid
}

// IsNumber reports whether t is one of the SDK's two number types.
func IsNumber(t schema.ValueType) bool {
	return t == schema.TypeInt || t == schema.TypeFloat
}

// IsText reports whether a field is a string, or a list, a set or a map of strings.
func IsText(field *schema.Schema) bool {
	if IsCollection(field.Type) {
		field = Elem(field)
	}
	return field != nil && field.Type == schema.TypeString
}
