package upjetgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
	"github.com/typedref/typedref/pkg/types/reference"
)

// prepare returns a copy of a resource for upjet's builder, which edits what it
// is given. The copy has the Plan's types, names and references. The original may
// be the schema that the provider runs on, and Terraform must see no change.
func (g *Generator) prepare(name string) (_ *config.Resource, err error) {
	original, changes := g.resource(name), g.changes[name]
	r := *original
	r.TerraformResource, err = copyBlock(original.TerraformResource, changes)
	if err != nil {
		return nil, err
	}
	r.Sensitive = config.Sensitive{}
	for tf, crd := range original.Sensitive.GetFieldPaths() {
		r.Sensitive.AddFieldPath(tf, crd)
	}
	r.LateInitializer = copyLateInitializer(&original.LateInitializer, changes)
	r.SchemaElementOptions = rekeyed(original.SchemaElementOptions, changes)
	r.ServerSideApplyMergeStrategies = rekeyed(original.ServerSideApplyMergeStrategies, changes)

	r.References = config.References{}
	for _, b := range g.bindings[name] {
		if _, err := fieldAt(r.TerraformResource, b.aliased); err != nil {
			return nil, err
		}
		r.References[b.aliased] = g.markerOf(b.Binding)
	}
	for _, retype := range g.retypes[name] {
		field, err := fieldAt(r.TerraformResource, changes.Aliased(retype.Path))
		if err != nil {
			return nil, err
		}
		setNumber(field, map[types.Elem]schema.ValueType{types.Int64: schema.TypeInt, types.Float64: schema.TypeFloat}[retype.To.Elem])
	}
	for _, path := range r.ExternalName.OmittedFields {
		omit(r.TerraformResource, changes.Aliased(path))
	}
	if r.TerraformResource.Schema == nil {
		r.TerraformResource.Schema = map[string]*schema.Schema{}
	}
	if !fieldspec.TraitsOf(&r).IDIsArgument {
		// As upjet does: the generated GetID needs a string.
		r.TerraformResource.Schema["id"] = &schema.Schema{Type: schema.TypeString, Computed: true}
	}
	return &r, nil
}

// rekeyed returns options by the paths that the builder will look them up by.
func rekeyed[Options ~map[string]V, V any](byPath Options, changes fieldspec.Changes) Options {
	out := make(Options, len(byPath))
	for path, v := range byPath {
		if !changes.Hides(path) {
			out[changes.Aliased(path)] = v
		}
	}
	return out
}

// markerOf returns the reference with its targets as Go types. Upjet writes it
// into the field's markers, which are all that a frozen version has.
func (g *Generator) markerOf(b reference.Binding) config.Reference {
	typeOf := func(t reference.Target) string {
		if t.GoType != "" {
			return t.GoType
		}
		return g.Scope.TypePath(g.resource(t.Resource))
	}
	ref := b.Reference
	ref.Type = typeOf(b.Targets[0]) //nolint:staticcheck // The builder reads only this.
	spec := b.Options.Clone()
	for i := range spec.AnyOf {
		spec.AnyOf[i] = refspec.Choice{Type: typeOf(b.Targets[i]), Name: b.Targets[i].Kind, Source: spec.AnyOf[i].Source}
	}
	spec.KeepFloat64, spec.Int64 = false, false // The Go type says these.
	ref.Extractor = spec.Encode()
	return ref
}

// copyBlock copies all that upjet's builder can reach, and makes the changes.
func copyBlock(block *schema.Resource, changes fieldspec.Changes) (*schema.Resource, error) {
	root, err := tfschema.Fold(tfschema.Root(block), tfschema.Generated,
		func(n tfschema.Node, children []tfschema.Child[*schema.Schema]) *schema.Schema {
			return copyNode(n, children, changes)
		})
	return tfschema.Block(root), err
}

func copyNode(n tfschema.Node, children []tfschema.Child[*schema.Schema], changes fieldspec.Changes) *schema.Schema {
	if n.Schema == nil {
		return nil
	}
	out := *n.Schema
	if original := tfschema.Block(n.Schema); original != nil {
		block := *original
		block.Schema = maps.Clone(original.Schema)
		for _, c := range children {
			delete(block.Schema, c.Name)
			if change := changes[c.Path]; change.Form != fieldspec.Omitted {
				block.Schema[cmp.Or(change.Alias, c.Name)] = c.Value
			}
		}
		out.Elem = &block
	} else if _, shared := out.Elem.(*schema.Schema); shared && len(children) == 1 {
		out.Elem = children[0].Value
	}
	if change, changed := changes[n.Path]; changed && !n.IsElement {
		reshape(&out, change)
	}
	return &out
}

// reshape gives a field a type of which the builder makes the change's Go type.
func reshape(field *schema.Schema, change fieldspec.Change) {
	field.Sensitive = change.Sensitive
	switch change.Form {
	case fieldspec.Int64:
		setNumber(field, schema.TypeInt)
	case fieldspec.Float64:
		setNumber(field, schema.TypeFloat)
	case fieldspec.JSON:
		field.Type, field.Elem = tfjson.SchemaTypeDynamic, nil
	case fieldspec.Secret, fieldspec.Published:
		field.Type, field.Elem = schema.TypeString, nil
	default:
	}
}

func copyLateInitializer(li *config.LateInitializer, changes fieldspec.Changes) config.LateInitializer {
	out := config.LateInitializer{
		IgnoredFields: slices.Clone(li.IgnoredFields), ConditionalIgnoredFields: slices.Clone(li.ConditionalIgnoredFields),
	}
	for _, paths := range [][]string{out.IgnoredFields, out.ConditionalIgnoredFields} {
		for i, path := range paths {
			paths[i] = changes.Aliased(path)
		}
	}
	for _, f := range li.GetIgnoredCanonicalFields() {
		out.AddIgnoredCanonicalFields(f)
	}
	for _, f := range li.GetConditionalIgnoredCanonicalFields() {
		out.AddConditionalIgnoredCanonicalFields(f)
	}
	return out
}

// fieldAt returns a field of a copy. It fills in the blocks on the way that
// have only a SchemaFunc, which upjet would generate as empty.
func fieldAt(resource *schema.Resource, path string) (field *schema.Schema, err error) {
	field = tfschema.Find(resource, func(block *schema.Resource) map[string]*schema.Schema {
		if block.Schema == nil && err == nil {
			var filled *schema.Resource
			filled, err = copyBlock(&schema.Resource{Schema: block.SchemaMap()}, nil)
			block.Schema = filled.Schema
		}
		return block.Schema
	}, path)
	return field, err
}

func setNumber(field *schema.Schema, t schema.ValueType) {
	switch elem, hasSchema := field.Elem.(*schema.Schema); {
	case !tfschema.IsCollection(field.Type):
		field.Type = t
	case hasSchema:
		setNumber(elem, t)
	default:
		field.Elem = t
	}
}

func omit(block *schema.Resource, path string) {
	dot := strings.LastIndex(path, ".")
	if dot >= 0 {
		block = tfschema.Block(tfschema.Find(block, tfschema.Generated, path[:dot]))
	}
	if block != nil {
		delete(block.Schema, path[dot+1:])
	}
}
