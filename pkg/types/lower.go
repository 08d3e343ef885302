package types

import (
	"maps"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	hcty "github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
)

// maxDepth stops at a SchemaFunc that returns itself.
const maxDepth = 100

// ImpliedType returns the type of the whole resource as Terraform sees it,
// with the implicit id and timeouts.
func (s *Schema) ImpliedType() (cty.Type, error) {
	return s.lowerBlock(s.resource, implicitTypes(s.resource), 0)
}

// implicitTypes returns the fields that CoreConfigSchema adds to a resource.
func implicitTypes(r *schema.Resource) map[string]cty.Type {
	// It panics on timeouts in a resource with no field.
	const filler = "filler"
	bare := schema.Resource{Timeouts: r.Timeouts, Schema: map[string]*schema.Schema{filler: {Type: schema.TypeString}}}
	attrs := maps.Clone(fromSDK(bare.CoreConfigSchema().ImpliedType()).AttributeTypes())
	delete(attrs, filler)
	return attrs
}

func (s *Schema) lowerBlock(block *schema.Resource, attrs map[string]cty.Type, depth int) (cty.Type, error) {
	for name, field := range block.SchemaMap() {
		t, err := s.lowerField(field, depth+1)
		if err != nil {
			return cty.NilType, err
		}
		attrs[name] = t
	}
	return cty.Object(attrs), nil
}

func (s *Schema) lowerField(field *schema.Schema, depth int) (cty.Type, error) {
	if s.flattens(field) {
		return lowerLeaf(field.Type, &schema.Resource{}), nil
	}
	return s.lower(field, depth)
}

// flattens reports whether Terraform sees a map of objects as one of strings.
func (s *Schema) flattens(field *schema.Schema) bool {
	return s.sdk && field != nil && field.Type == schema.TypeMap && blockOf(field) != nil
}

func (s *Schema) lower(field *schema.Schema, depth int) (cty.Type, error) {
	switch {
	case field == nil:
		return cty.NilType, errors.New("the schema has a nil field")
	case depth > maxDepth:
		return cty.NilType, errors.Errorf("the schema nests deeper than %d levels", maxDepth)
	case field.Type == tfjson.SchemaTypeDynamic:
		return cty.DynamicPseudoType, nil
	case isPrimitive(field.Type):
		return lowerLeaf(field.Type, nil), nil
	case !isCollection(field.Type) && field.Type != tfjson.SchemaTypeObject:
		return cty.NilType, errors.Errorf("the schema has a field of the unknown type %d", field.Type)
	}

	var elem cty.Type
	var err error
	if block := blockOf(field); block != nil {
		elem, err = s.lowerBlock(block, map[string]cty.Type{}, depth)
	} else if inner := elemOf(field); inner != nil && isPrimitive(inner.Type) && isCollection(field.Type) {
		return lowerLeaf(field.Type, field.Elem), nil
	} else {
		elem, err = s.lower(inner, depth+1)
	}
	switch {
	case err != nil:
		return cty.NilType, err
	case field.Type == schema.TypeList:
		return cty.List(elem), nil
	case field.Type == schema.TypeSet:
		return cty.Set(elem), nil
	case field.Type == schema.TypeMap:
		return cty.Map(elem), nil
	}
	return elem, nil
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

func isPrimitive(t schema.ValueType) bool {
	return t == schema.TypeString || t == schema.TypeBool || t == schema.TypeInt || t == schema.TypeFloat
}

func isCollection(t schema.ValueType) bool {
	return t == schema.TypeList || t == schema.TypeSet || t == schema.TypeMap
}

func blockOf(field *schema.Schema) *schema.Resource {
	block, _ := field.Elem.(*schema.Resource)
	return block
}

// elemOf returns a collection's element, or nil when that is a block.
func elemOf(field *schema.Schema) *schema.Schema {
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
