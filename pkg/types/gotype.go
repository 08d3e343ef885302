package types

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// Elem is the Go type of a single value.
type Elem string

// The Go types that a reference can fill.
const (
	String  Elem = "string"
	Bool    Elem = "bool"
	Int64   Elem = "int64"
	Float64 Elem = "float64"
)

// Shape is how a field holds its values.
type Shape int

// A set and a list are both slices in Go.
const (
	Scalar Shape = iota
	List
	Set
	Map
)

// GoType is the Go type of a primitive, or of one collection of primitives.
// It is zero for any other field.
type GoType struct {
	Shape Shape
	Elem  Elem
	// Bare elements are not pointers. Upjet makes them for a nil or ValueType
	// Schema.Elem.
	Bare bool
}

// String returns the type as it is written in Go, such as []*int64.
func (t GoType) String() string {
	if t.Elem == "" {
		return ""
	}
	elem := string(t.Elem)
	if !t.Bare {
		elem = "*" + elem
	}
	switch t.Shape {
	case List, Set:
		return "[]" + elem
	case Map:
		return "map[string]" + elem
	default:
		return elem
	}
}

// upjetType returns the type that upjet's builder gives a field.
func upjetType(field *schema.Schema) GoType {
	var t GoType
	if tfschema.IsCollection(field.Type) {
		_, pointers := field.Elem.(*schema.Schema)
		t.Bare = !pointers
		t.Shape = map[schema.ValueType]Shape{schema.TypeList: List, schema.TypeSet: Set, schema.TypeMap: Map}[field.Type]
		field = tfschema.Elem(field)
		if field == nil {
			return GoType{}
		}
	}
	t.Elem = Elem(tfschema.GoType(field.Type))
	if t.Elem == "" {
		return GoType{}
	}
	return t
}
