// Package block has Terraform's rules for the values of a resource: how a configuration is read,
// and what is proposed to a plugin from it and from a state. It is pure.
package block

import (
	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/object"
)

// A Block is the schema of a resource, of the provider's settings, or of an object nested in either.
type Block struct {
	Type   cty.Type
	Fields map[string]*Field
}

// A Field is an attribute or a nested block.
type Field struct {
	Type                                               cty.Type
	Required, Optional, Computed, Sensitive, WriteOnly bool

	// Nested is nil for a plain attribute.
	Nested  *Block
	Nesting terraform.SchemaNestingMode
	// IsBlock tells a block from an attribute that nests others.
	IsBlock bool
	// MaxItems is 0 for no limit.
	MinItems, MaxItems int
}

// Of takes nil for a block with no field.
func Of(s *terraform.SchemaBlock) *Block {
	if s == nil {
		s = &terraform.SchemaBlock{}
	}
	fields, types := map[string]*Field{}, map[string]cty.Type{}
	for name, a := range s.Attributes {
		if a != nil {
			fields[name] = attribute(a)
		}
	}
	for name, b := range s.NestedBlocks {
		if b != nil {
			f := &Field{IsBlock: true, MinItems: int(b.MinItems), MaxItems: int(b.MaxItems)}
			fields[name] = f.nest(Of(b.Block), b.NestingMode)
		}
	}
	for name, f := range fields {
		types[name] = f.Type
	}
	return &Block{Type: cty.Object(types), Fields: fields}
}

func attribute(a *terraform.SchemaAttribute) *Field {
	f := &Field{
		Type: a.AttributeType, Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly,
	}
	if nested := a.AttributeNestedType; nested != nil {
		return f.nest(Of(&terraform.SchemaBlock{Attributes: nested.Attributes}), nested.NestingMode)
	}
	if f.Type == cty.NilType {
		f.Type = cty.DynamicPseudoType
	}
	return f
}

func (f *Field) nest(b *Block, mode terraform.SchemaNestingMode) *Field {
	f.Nested, f.Nesting = b, mode
	switch mode {
	case terraform.SchemaNestingModeList:
		f.Type = cty.List(b.Type)
	case terraform.SchemaNestingModeSet:
		f.Type = cty.Set(b.Type)
	case terraform.SchemaNestingModeMap:
		f.Type = cty.Map(b.Type)
	default:
		f.Type = b.Type
	}
	return f
}

// At returns the field that a place is, or is an element of. It is nil for none.
func (b *Block) At(at object.Path) (f *Field) {
	for _, step := range at {
		if step.InList() {
			continue
		}
		if b == nil || b.Fields[step.Name()] == nil {
			return nil
		}
		f = b.Fields[step.Name()]
		b = f.Nested
	}
	return f
}

// WithoutWriteOnly returns a state in which those are null, as a plugin should have left them.
func (b *Block) WithoutWriteOnly(state cty.Value) cty.Value {
	if !isPresent(state) {
		return state
	}
	return b.object(func(name string, f *Field) cty.Value {
		switch v := state.GetAttr(name); {
		case f.WriteOnly:
			return cty.NullVal(v.Type())
		case f.Nested == nil || !isPresent(v):
			return v
		default:
			return f.eachObject(v, func(_, nested cty.Value) cty.Value { return f.Nested.WithoutWriteOnly(nested) })
		}
	})
}

// Null stands for no object.
func (b *Block) Null() cty.Value {
	return cty.NullVal(b.Type)
}

// object makes one of a value for each field.
func (b *Block) object(value func(name string, f *Field) cty.Value) cty.Value {
	attributes := make(map[string]cty.Value, len(b.Fields))
	for name, f := range b.Fields {
		attributes[name] = value(name, f)
	}
	return cty.ObjectVal(attributes)
}

// absent is the value of a field that is not written. A collection of blocks is empty then, and not null.
func (f *Field) absent() cty.Value {
	switch {
	case f.IsBlock && f.Nesting == terraform.SchemaNestingModeGroup:
		return f.Nested.object(func(_ string, below *Field) cty.Value { return below.absent() })
	case f.IsBlock && f.Type.IsCollectionType():
		empty, _ := collect(f.Type, nil)
		return empty
	}
	return cty.NullVal(f.Type)
}

// Normalize gives a state an empty collection of blocks where it has null, as older plugins leave it.
func (b *Block) Normalize(state cty.Value) cty.Value {
	if !isPresent(state) {
		return state
	}
	return b.object(func(name string, f *Field) cty.Value {
		v := state.GetAttr(name)
		switch {
		case !f.IsBlock:
			return v
		case v.IsNull():
			return f.absent()
		}
		return f.eachObject(v, func(_, nested cty.Value) cty.Value { return f.Nested.Normalize(nested) })
	})
}

// eachObject replaces the objects of a nested field. The key of a single one is cty.NilVal.
func (f *Field) eachObject(v cty.Value, replace func(key, object cty.Value) cty.Value) cty.Value {
	if !f.Type.IsCollectionType() {
		return replace(cty.NilVal, v)
	}
	return eachElement(v, replace)
}
