package inprocess

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// sdkFloats are those of an SDKv2 resource.
type sdkFloats struct {
	block *schema.Resource
}

func (f sdkFloats) IsFloat(attribute string) bool {
	return tfschema.LeafType(tfschema.Find(f.block, tfschema.Seen, attribute)) == schema.TypeFloat
}

func (f sdkFloats) Check(parameters map[string]any) error {
	return checkSDK(parameters, f.block, nil)
}

// checkSDK takes as elem what a schema's Elem may be.
func checkSDK(v, elem any, at object.Path) error {
	switch e := elem.(type) {
	case schema.ValueType:
		if e == schema.TypeFloat {
			return checkFloat(v, 64, at)
		}
	case *schema.Resource:
		fields := e.SchemaMap()
		return eachMember(v, at, object.Field, func(v any, at object.Path) error {
			if s := fields[at.Last().Name()]; s != nil {
				return checkSDK(v, s, at)
			}
			return nil
		})
	case *schema.Schema:
		if e.Elem == nil {
			return checkSDK(v, e.Type, at)
		}
		return eachMember(v, at, object.Key, func(v any, at object.Path) error { return checkSDK(v, e.Elem, at) })
	}
	return nil
}

// frameworkFloats are those of a Plugin Framework resource.
type frameworkFloats struct {
	t attr.Type
}

func (f frameworkFloats) IsFloat(attribute string) bool {
	return tfschema.FrameworkNumber(f.t, attribute) == schema.TypeFloat
}

func (f frameworkFloats) Check(parameters map[string]any) error {
	return checkFramework(parameters, f.t, nil)
}

func checkFramework(v any, t attr.Type, at object.Path) error {
	switch t := t.(type) {
	case attr.TypeWithElementType:
		return eachMember(v, at, object.Key, func(v any, at object.Path) error { return checkFramework(v, t.ElementType(), at) })
	case attr.TypeWithAttributeTypes:
		types := t.AttributeTypes()
		return eachMember(v, at, object.Field, func(v any, at object.Path) error { return checkFramework(v, types[at.Last().Name()], at) })
	case basetypes.Float64Typable:
		return checkFloat(v, 64, at)
	case basetypes.Float32Typable:
		return checkFloat(v, 32, at)
	}
	return nil
}

// checkFloat refuses an integer that an attribute of a float type would round.
func checkFloat(v any, bits int, at object.Path) error {
	text, _ := number.Text(v)
	if quoted, _ := v.(string); tfvalue.IsPastInt64(quoted) {
		text = quoted
	}
	if !number.IsInteger(text) {
		return nil
	}
	if _, err := number.Reprinted(text, bits); err != nil {
		return errors.Errorf("%s: %s cannot be sent exactly: the Terraform provider keeps the attribute in a float%d; "+
			"use a number that it can hold", at, text, bits)
	}
	return nil
}

// eachMember calls check for those of a list or an object, until it fails. named makes the step to an object's.
func eachMember(v any, at object.Path, named func(string) object.Step, check func(v any, at object.Path) error) error {
	list, _ := v.([]any)
	for i, element := range list {
		if err := check(element, at.Then(object.Index(i))); err != nil {
			return err
		}
	}
	byName, _ := v.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if err := check(byName[name], at.Then(named(name))); err != nil {
			return err
		}
	}
	return nil
}
