package tfvalue

import (
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

type kind int

const (
	primitive kind = iota
	dynamic
	list
	dictionary
	tuple
	structure
)

// A shape is one level of a type, without the SDK form's special cases.
type shape struct {
	kind kind
	// element is that of a list or a dictionary, positions are a tuple's, and
	// fields an object's.
	element   *schema.Schema
	positions []*schema.Schema
	fields    map[string]*schema.Schema
}

func shapeOf(s *schema.Schema) shape {
	block := tfschema.Block(s)
	positions, isTuple := tfschema.Tuple(block)
	switch {
	case tfschema.IsCollection(s.Type):
		out := shape{kind: list, element: tfschema.Elem(s)}
		if s.Type == schema.TypeMap {
			out.kind = dictionary
		}
		if block != nil {
			out.element = &schema.Schema{Type: tfjson.SchemaTypeObject, Elem: block}
		}
		return out
	case s.Type == tfjson.SchemaTypeDynamic, tfschema.IsAny(block):
		return shape{kind: dynamic}
	case isTuple:
		return shape{kind: tuple, positions: positions}
	case block != nil:
		return shape{kind: structure, fields: tfschema.Referable(block)}
	}
	return shape{kind: primitive}
}

// rebuild returns a copy of v in which edit has replaced each value, from the
// leaves up. It drops the fields that the schema lacks, and leaves alone a value
// of the wrong shape.
func rebuild(v any, s *schema.Schema, edit func(v any, s *schema.Schema, is shape) any) any {
	if v == nil || s == nil {
		return v
	}
	is := shapeOf(s)
	switch in := v.(type) {
	case []any:
		if is.kind == list || (is.kind == tuple && len(in) == len(is.positions)) {
			out := make([]any, len(in))
			for i, e := range in {
				out[i] = rebuild(e, is.at(i), edit)
			}
			v = out
		}
	case map[string]any:
		if is.kind == dictionary || is.kind == structure {
			out := make(map[string]any, len(in))
			for key, e := range in {
				if below := is.under(key); below != nil {
					out[key] = rebuild(e, below, edit)
				}
			}
			v = out
		}
	}
	return edit(v, s, is)
}

func (is shape) at(i int) *schema.Schema {
	if is.kind == tuple {
		return is.positions[i]
	}
	return is.element
}

func (is shape) under(key string) *schema.Schema {
	if is.kind == structure {
		return is.fields[key]
	}
	return is.element
}
