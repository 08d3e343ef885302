package upgrade

import (
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// Describe returns the fields of a resource's schema as the plugin has it, which is before the author's configurators.
func Describe(original *schema.Resource, r *config.Resource, changes fieldspec.Changes) map[string]Field {
	fields, was := map[string]Field{}, map[string][]string{}
	for from, to := range fieldspec.Renames(r) {
		was[to] = append(was[to], from)
		slices.Sort(was[to])
	}
	_ = tfschema.Walk(original, tfschema.Generated, func(n tfschema.Node) bool { // The Plan reports one that is too deep.
		if n.IsElement || n.Schema == nil {
			return n.Schema != nil
		}
		change := changes[n.Path]
		f := Field{As: change.Alias, Was: was[n.Path], Schema: Schema{
			Type: typeOf(n.Schema), Use: useOf(n.Schema), Sensitive: n.Schema.Sensitive || n.Schema.WriteOnly,
			Min: n.Schema.MinItems, Max: n.Schema.MaxItems,
		}}
		if n.Path == "id" && n.Schema.Computed && !fieldspec.TraitsOf(r).IDIsArgument {
			f.Use = computed // SDKv2 calls every id optional.
		}
		f.Hidden = change.Form == fieldspec.Omitted || slices.Contains(r.ExternalName.OmittedFields, n.Path) ||
			tfschema.Find(r.TerraformResource, tfschema.Generated, n.Path) == nil
		f.Opaque = !f.Hidden && change.Form.Whole()
		f.Embedded = !f.Hidden && !f.Opaque && tfschema.IsCollection(n.Schema.Type) && r.SchemaElementOptions.EmbeddedObject(n.Path)
		fields[strings.Join(strings.Fields(n.Path), "_")] = f
		return !f.Hidden && !f.Opaque
	})
	return fields
}

func useOf(s *schema.Schema) string {
	switch {
	case s.Computed && !s.Optional:
		return computed
	case s.Optional:
		return optional
	}
	return required
}

func typeOf(s *schema.Schema) string {
	if s == nil {
		return "any"
	}
	collection := map[schema.ValueType]string{schema.TypeList: "list", schema.TypeSet: "set", schema.TypeMap: "map"}[s.Type]
	switch {
	case collection != "" && tfschema.Block(s) != nil:
		return collection + "(block)"
	case collection != "":
		return collection + "(" + typeOf(tfschema.Elem(s)) + ")"
	case s.Type == tfjson.SchemaTypeObject:
		return "block"
	case s.Type == schema.TypeString:
		return "string"
	case s.Type == schema.TypeBool:
		return "bool"
	case tfschema.IsNumber(s.Type):
		return "number"
	}
	return "any"
}
