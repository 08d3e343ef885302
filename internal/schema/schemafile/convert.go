package schemafile

import (
	"encoding/json"
	"maps"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// MakeSchema is the fix for a schema that cannot be read.
const MakeSchema = "make it with `terraform providers schema -json`"

// Convert makes the SDK form of a resource's schema, as upjet does.
func Convert(name string, raw json.RawMessage, withTimeouts bool) (r *schema.Resource, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = errors.Errorf("upjet cannot read its schema (%v): remove the resource from the config", p)
		}
	}()
	var s terraform.Schema
	if err := json.Unmarshal(raw, &s); err != nil {
		return nil, errors.Errorf("its schema is malformed (%v): %s", err, MakeSchema)
	}
	if s.Block == nil {
		return nil, errors.New("its schema has no block: " + MakeSchema)
	}

	Prepare(s.Block)
	r = tfjson.GetV2ResourceMap(map[string]*terraform.Schema{name: &s})[name]
	if withTimeouts {
		maps.Copy(r.Schema, timeoutsOf(s.Block))
	}
	restoreDropped(r, s.Block.Attributes, s.Block.NestedBlocks)
	return r, nil
}

// timeoutsOf converts the block that upjet leaves out, under another name.
func timeoutsOf(block *terraform.SchemaBlock) map[string]*schema.Schema {
	timeouts := block.NestedBlocks[schema.TimeoutsConfigKey]
	if timeouts == nil {
		return nil
	}
	const other = "other"
	alone := &terraform.Schema{Block: &terraform.SchemaBlock{NestedBlocks: map[string]*terraform.SchemaBlockType{other: timeouts}}}
	converted := tfjson.GetV2ResourceMap(map[string]*terraform.Schema{other: alone})[other]
	return map[string]*schema.Schema{schema.TimeoutsConfigKey: converted.Schema[other]}
}

// restoreDropped adds what upjet drops: the descriptions of nested attributes, and which are write-only.
func restoreDropped(r *schema.Resource, attributes map[string]*terraform.SchemaAttribute, blocks map[string]*terraform.SchemaBlockType) {
	for name, field := range r.Schema {
		a, b := attributes[name], blocks[name]
		field.WriteOnly = a != nil && a.WriteOnly
		switch {
		case b != nil && b.Block != nil && tfschema.Block(field) != nil:
			restoreDropped(tfschema.Block(field), b.Block.Attributes, b.Block.NestedBlocks)
		case a != nil && a.AttributeNestedType != nil && tfschema.Block(field) != nil:
			field.Description = a.Description
			restoreDropped(tfschema.Block(field), a.AttributeNestedType.Attributes, nil)
		}
	}
}
