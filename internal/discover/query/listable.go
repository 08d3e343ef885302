package query

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/project"
)

// Listable is a configured resource that has a list resource.
type Listable struct {
	Resource, Kind string
	Arguments      []Argument
}

// An Argument goes in a list block's config. Path has the names of the blocks
// around it, and Required holds where they are present.
type Argument struct {
	Path, Type string
	Required   bool
}

// Listables returns the resources of a project that can be listed, by name.
func Listables(p *project.Project) ([]Listable, error) {
	var out []Listable
	for _, name := range slices.Sorted(maps.Keys(p.Schema.Lists)) {
		r := p.Provider().Resources[name]
		if r == nil {
			continue
		}
		var s terraform.Schema
		if err := decodeSchema(p.Schema.Lists[name], &s); err != nil {
			return nil, errors.Wrapf(err, "%s: cannot read its list schema", name)
		}
		out = append(out, Listable{Resource: name, Kind: r.Kind, Arguments: arguments("", s.Block)})
	}
	return out, nil
}

func arguments(prefix string, block *terraform.SchemaBlock) []Argument {
	if block == nil {
		return nil
	}
	var out []Argument
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		switch a := block.Attributes[name]; {
		case a == nil:
		case a.AttributeNestedType != nil:
			out = append(out, arguments(prefix+name+".", &terraform.SchemaBlock{Attributes: a.AttributeNestedType.Attributes})...)
		case a.AttributeType != cty.NilType:
			out = append(out, Argument{Path: prefix + name, Type: typeexpr.TypeString(a.AttributeType), Required: a.Required})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		if b := block.NestedBlocks[name]; b != nil {
			out = append(out, arguments(prefix+name+".", b.Block)...)
		}
	}
	return out
}

// decodeSchema leaves out as it is when the schema file has no such part.
func decodeSchema[T any](raw json.RawMessage, out *T) (err error) {
	const fix = "make the schema with `terraform providers schema -json`"
	defer func() {
		if p := recover(); p != nil { // cty panics on some malformed types.
			err = errors.Errorf("%v: %s", p, fix)
		}
	}()
	if raw == nil {
		return nil
	}
	if err := json.Unmarshal(raw, out); err != nil {
		return errors.Errorf("%v: %s", err, fix)
	}
	return nil
}
