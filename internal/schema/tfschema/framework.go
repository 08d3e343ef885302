package tfschema

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// FrameworkNumber returns TypeInt or TypeFloat for the number, or collection of
// numbers, at a path of a Plugin Framework type, and else TypeInvalid. It goes
// by the Typable interfaces, which custom types have too.
func FrameworkNumber(t attr.Type, path string) schema.ValueType {
	switch t := t.(type) {
	case attr.TypeWithElementType:
		return FrameworkNumber(t.ElementType(), path)
	case attr.TypeWithAttributeTypes:
		name, rest, _ := strings.Cut(path, ".")
		return FrameworkNumber(t.AttributeTypes()[name], rest)
	case basetypes.Int64Typable, basetypes.Int32Typable:
		return schema.TypeInt
	case basetypes.Float64Typable, basetypes.Float32Typable, basetypes.NumberTypable:
		return schema.TypeFloat
	}
	return schema.TypeInvalid
}
