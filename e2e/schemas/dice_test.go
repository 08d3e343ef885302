package schemas

import (
	"fmt"
	"math/rand/v2"
	"strings"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// dice make schemas out of the names, types and texts that are known to bite.
type dice struct {
	*rand.Rand
}

func pick[T any](d dice, from ...T) T {
	return from[d.IntN(len(from))]
}

func (d dice) word(list string) string {
	return pick(d, strings.Fields(list)...)
}

func (d dice) resourceName() string {
	const words = "thing things thing_list thing_spec thing_parameters rule rule_parameters type map interface func main init documentation " +
		"internal vendor testdata aux con nul com1 error nil string controller ctrl " +
		"setup o mgr runtime test linux 3d crd_group scheme_builder sheep v1alpha1"
	name := "t_" + d.word(words)
	for range d.IntN(2) {
		name += "_" + d.word(words)
	}
	if d.IntN(25) == 0 {
		name += strings.Repeat("_very_long", 8)
	}
	return name
}

func (d dice) fieldName() string {
	return d.word(
		"id _id i_d name address1 address_1 address__1 deep_copy deep_copy_into key key_secret_ref rule rule_ type namespace in if " +
			"true self string user_id user_ids api_url apiUrl 1st größe with-hyphen with_hyphen __meta timeouts list spec status init parameters")
}

func (d dice) description() string {
	var lines []string
	for range d.IntN(4) {
		lines = append(lines,
			pick(d, "Plain text.", "+1 555 0100", "+kubebuilder:validation:Minimum=abc", "+optional", "+build linux", "+upjet:crd:field:TFTag=-",
				"+crossplane:generate:reference:type=Nothing", "TODO: more", "---", "Managed by Terraform.",
				"go:build ignore", "*/ `quoted` /*", "```", "+5", "{{ .CRD }}", "naïve: 'yes' #1"))
	}
	return strings.Join(lines, "\n")
}

func (d dice) valueType(depth int) cty.Type {
	if depth == 0 || d.IntN(2) == 0 {
		return pick(d, cty.String, cty.String, cty.Number, cty.Number, cty.Bool, cty.DynamicPseudoType)
	}
	inner := func() cty.Type { return d.valueType(depth - 1) }
	switch d.IntN(6) {
	case 0:
		return cty.List(inner())
	case 1:
		return cty.Set(inner())
	case 2:
		return cty.Map(inner())
	case 3:
		return cty.Tuple([]cty.Type{inner(), inner()}[:d.IntN(3)])
	}
	return cty.Object(map[string]cty.Type{d.fieldName(): inner(), d.fieldName(): inner()})
}

func (d dice) nesting() terraform.SchemaNestingMode {
	return pick(d, terraform.SchemaNestingModeList, terraform.SchemaNestingModeSet,
		terraform.SchemaNestingModeMap, terraform.SchemaNestingModeSingle)
}

func (d dice) attributes(depth int) map[string]*terraform.SchemaAttribute {
	all := map[string]*terraform.SchemaAttribute{}
	for range d.IntN(7) {
		a := &terraform.SchemaAttribute{Description: d.description(), Sensitive: d.IntN(6) == 0}
		mode := d.IntN(4)
		a.Required, a.Optional, a.Computed = mode == 0, mode == 1 || mode == 2, mode >= 2
		if depth > 0 && d.IntN(6) == 0 {
			a.AttributeNestedType = &terraform.SchemaNestedAttributeType{NestingMode: d.nesting(), Attributes: d.attributes(depth - 1)}
		} else {
			a.AttributeType = d.valueType(3)
		}
		all[d.fieldName()] = a
	}
	return all
}

func (d dice) block(depth int) *terraform.SchemaBlock {
	b := &terraform.SchemaBlock{
		Description: d.description(), Attributes: d.attributes(depth), NestedBlocks: map[string]*terraform.SchemaBlockType{},
	}
	for range d.IntN(depth + 1) {
		if name := d.fieldName(); b.Attributes[name] == nil {
			b.NestedBlocks[name] = &terraform.SchemaBlockType{
				NestingMode: d.nesting(), MinItems: d.Uint64N(2), MaxItems: d.Uint64N(2), Block: d.block(depth - 1),
			}
		}
	}
	return b
}

// wide has more required fields than a CRD can have rules.
func wide() *terraform.SchemaBlock {
	b := &terraform.SchemaBlock{Attributes: map[string]*terraform.SchemaAttribute{}}
	for i := range 60 {
		b.Attributes[fmt.Sprint("field", i)] = &terraform.SchemaAttribute{AttributeType: cty.String, Required: true}
	}
	return b
}
