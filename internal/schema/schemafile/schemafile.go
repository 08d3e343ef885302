// Package schemafile makes a resource of `terraform providers schema -json` fit
// for upjet, which panics on some types and takes descriptions for markers.
package schemafile

import (
	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/prose"
)

// Prepare edits a block in place.
func Prepare(block *terraform.SchemaBlock) {
	walk(block, func(description *string, t *cty.Type) {
		*description = prose.Protect(*description)
		if t != nil {
			*t = tfschema.Representable(*t)
		}
	})
}

// walk visits each block and attribute. Only a plain attribute has a type.
func walk(block *terraform.SchemaBlock, visit func(description *string, t *cty.Type)) {
	if block == nil {
		return
	}
	visit(&block.Description, nil)
	for _, a := range block.Attributes {
		switch {
		case a == nil:
		case a.AttributeNestedType != nil:
			visit(&a.Description, nil)
			walk(&terraform.SchemaBlock{Attributes: a.AttributeNestedType.Attributes}, visit)
		default:
			visit(&a.Description, &a.AttributeType)
		}
	}
	for _, nested := range block.NestedBlocks {
		if nested != nil {
			walk(nested.Block, visit)
		}
	}
}

// StripDescriptions edits a block in place.
func StripDescriptions(block *terraform.SchemaBlock) {
	walk(block, func(description *string, _ *cty.Type) { *description = "" })
}
