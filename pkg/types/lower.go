package types

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	hcty "github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// implicitTypes returns the fields that CoreConfigSchema adds to a resource.
func implicitTypes(r *schema.Resource) map[string]cty.Type {
	// It panics on timeouts in a resource with no field.
	const filler = "filler"
	bare := schema.Resource{Timeouts: r.Timeouts, Schema: map[string]*schema.Schema{filler: {Type: schema.TypeString}}}
	attrs := maps.Clone(fromSDK(bare.CoreConfigSchema().ImpliedType()).AttributeTypes())
	delete(attrs, filler)
	return attrs
}

// A lowered is a node's type, or why it has none.
type lowered struct {
	cty.Type
	err error
}

// lower returns the type that Terraform sees of a field.
func (s *Schema) lower(field *schema.Schema) (cty.Type, error) {
	t, tooDeep := tfschema.Fold(tfschema.Node{Schema: field}, tfschema.Seen, s.lowerNode)
	if err := cmp.Or(tooDeep, t.err); err != nil {
		return cty.NilType, err
	}
	return t.Type, nil
}

func (s *Schema) lowerNode(n tfschema.Node, children []tfschema.Child[lowered]) lowered {
	field := n.Schema
	switch {
	case field == nil:
		return lowered{err: errors.New("the schema has a nil field")}
	case !n.IsElement && s.flattens(field):
		return lowered{Type: lowerLeaf(field.Type, &schema.Resource{})}
	case field.Type == tfjson.SchemaTypeDynamic:
		return lowered{Type: cty.DynamicPseudoType}
	case tfschema.GoType(field.Type) != "":
		return lowered{Type: lowerLeaf(field.Type, nil)}
	case !tfschema.IsCollection(field.Type) && field.Type != tfjson.SchemaTypeObject:
		return lowered{err: errors.Errorf("the schema has a field of the unknown type %d", field.Type)}
	case upjetType(field).Elem != "":
		return lowered{Type: lowerLeaf(field.Type, field.Elem)}
	}

	attrs := map[string]cty.Type{}
	for _, c := range children {
		if c.Value.err != nil {
			return c.Value
		}
		attrs[c.Name] = c.Value.Type
	}
	elem := cty.Object(attrs)
	switch positions, isTuple := tfschema.Tuple(tfschema.Block(field)); {
	case len(children) == 1 && children[0].IsElement:
		elem = children[0].Value.Type
	case tfschema.IsAny(tfschema.Block(field)):
		elem = cty.DynamicPseudoType
	case isTuple:
		elements := make([]cty.Type, len(positions))
		for _, c := range children {
			if i := slices.Index(positions, c.Schema); i >= 0 {
				elements[i] = c.Value.Type
			}
		}
		elem = cty.Tuple(elements)
	}
	switch field.Type {
	case schema.TypeList:
		return lowered{Type: cty.List(elem)}
	case schema.TypeSet:
		return lowered{Type: cty.Set(elem)}
	case schema.TypeMap:
		return lowered{Type: cty.Map(elem)}
	default:
		return lowered{Type: elem}
	}
}

// flattens reports whether Terraform sees a map of objects as one of strings.
func (s *Schema) flattens(field *schema.Schema) bool {
	return s.sdk && field != nil && field.Type == schema.TypeMap && tfschema.Block(field) != nil
}

// lowerLeaf asks the SDK. It copies only the type, so that none of the
// provider's functions run. elem is untyped because Schema.Elem is.
func lowerLeaf(t schema.ValueType, elem any) cty.Type {
	const name = "leaf"
	r := schema.Resource{Schema: map[string]*schema.Schema{name: {Type: t, Elem: elem, Optional: true}}}
	return fromSDK(r.CoreConfigSchema().Attributes[name].Type)
}

// fromSDK converts from the SDK's fork of cty.
func fromSDK(t hcty.Type) cty.Type {
	switch {
	case t == hcty.String:
		return cty.String
	case t == hcty.Number:
		return cty.Number
	case t == hcty.Bool:
		return cty.Bool
	case t.IsListType():
		return cty.List(fromSDK(t.ElementType()))
	case t.IsSetType():
		return cty.Set(fromSDK(t.ElementType()))
	case t.IsMapType():
		return cty.Map(fromSDK(t.ElementType()))
	case t.IsObjectType():
		attrs := map[string]cty.Type{}
		for name, attr := range t.AttributeTypes() {
			attrs[name] = fromSDK(attr)
		}
		return cty.Object(attrs)
	}
	return cty.DynamicPseudoType
}
