package exact

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// checkSDK refuses an integer that a TypeFloat would round. elem is what a
// schema's Elem may be.
func checkSDK(v, elem any, path string) error {
	object, _ := v.(map[string]any)
	switch e := elem.(type) {
	case schema.ValueType:
		if e == schema.TypeFloat {
			return checkFloat(v, 64, path)
		}
	case *schema.Resource:
		fields := e.SchemaMap()
		for _, k := range slices.Sorted(maps.Keys(object)) {
			if s := fields[k]; s != nil {
				if err := checkSDK(object[k], s, join(path, k)); err != nil {
					return err
				}
			}
		}
	case *schema.Schema:
		if e.Elem == nil {
			return checkSDK(v, e.Type, path)
		}
		return eachElement(v, path, func(v any, path string) error { return checkSDK(v, e.Elem, path) })
	}
	return nil
}

// checkFloat refuses an integer that an attribute of a float type would round.
func checkFloat(v any, bits int, path string) error {
	text, _ := number.Text(v)
	if quoted, _ := v.(string); tfvalue.IsPastInt64(quoted) {
		text = quoted
	}
	if !number.IsInteger(text) {
		return nil
	}
	if _, err := number.Reprinted(text, bits); err != nil {
		return errors.Errorf("%s: %s cannot be sent exactly: the Terraform provider keeps the attribute in a float%d; use a number that it can hold", path, text, bits)
	}
	return nil
}

// eachElement calls f for the elements of a list or a map, until it fails.
func eachElement(v any, path string, f func(v any, path string) error) error {
	list, _ := v.([]any)
	for i, e := range list {
		if err := f(e, index(path, i)); err != nil {
			return err
		}
	}
	object, _ := v.(map[string]any)
	for _, k := range slices.Sorted(maps.Keys(object)) {
		if err := f(object[k], index(path, k)); err != nil {
			return err
		}
	}
	return nil
}

// checkFramework refuses an integer that a float attribute would round.
func checkFramework(v any, t attr.Type, path string) error {
	switch t := t.(type) {
	case attr.TypeWithElementType:
		return eachElement(v, path, func(v any, path string) error { return checkFramework(v, t.ElementType(), path) })
	case attr.TypeWithAttributeTypes:
		object, _ := v.(map[string]any)
		types := t.AttributeTypes()
		for _, k := range slices.Sorted(maps.Keys(object)) {
			if err := checkFramework(object[k], types[k], join(path, k)); err != nil {
				return err
			}
		}
	case basetypes.Float64Typable:
		return checkFloat(v, 64, path)
	case basetypes.Float32Typable:
		return checkFloat(v, 32, path)
	}
	return nil
}
