package types_test

import (
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/pkg/types"
)

func fromJSON() *config.Provider {
	return config.NewProvider([]byte(`{"format_version":"1.0","provider_schemas":{"t":{"resource_schemas":{"t_thing":{"block":{
		"attributes":{
			"id":{"type":"number","computed":true},
			"anything":{"type":"dynamic","optional":true},
			"object":{"type":["object",{"n":"number"}],"optional":true},
			"tags":{"type":["map","bool"],"optional":true},
			"by_name":{"optional":true,"nested_type":{"nesting_mode":"map","attributes":{"ids":{"type":["set","number"],"optional":true}}}}},
		"block_types":{"one":{"nesting_mode":"list","max_items":1,"block":{"attributes":{"s":{"type":"string","optional":true}}}}}}}}}}}`),
		"t", "example.com/t", nil)
}

// CoreConfigSchema alone panics on the first two, and flattens the third.
func TestUpjetsOwnTypes(t *testing.T) {
	p := fromJSON()
	got, err := types.Of(p, p.Resources["t_thing"]).ImpliedType()
	want := cty.Object(map[string]cty.Type{
		"anything": cty.DynamicPseudoType,
		"object":   cty.Object(map[string]cty.Type{"n": cty.Number}),
		"by_name":  cty.Map(cty.Object(map[string]cty.Type{"ids": cty.Set(cty.Number)})),
		"id":       cty.Number,
		"tags":     cty.Map(cty.Bool),
		"one":      cty.List(cty.Object(map[string]cty.Type{"s": cty.String})),
	})
	if err != nil || !got.Equals(want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestAnAttributeIsOneValue(t *testing.T) {
	p := fromJSON()
	for path, want := range map[string]cty.Type{
		"id": cty.Number, "object.n": cty.Number, "tags.team": cty.Bool, "tags[a.b]": cty.Bool,
		"by_name.key.ids[0]": cty.Number, "one.s": cty.String, "one[0].s": cty.String, "one.0.s": cty.String,
	} {
		if got, err := types.Of(p, p.Resources["t_thing"]).Attribute(path); err != nil || !got.Type.Equals(want) {
			t.Errorf("%s: got %#v, %v", path, got.Type, err)
		}
	}
}

func TestALinkedProviderKnowsTheIntegersOfACLIResource(t *testing.T) {
	p := fromJSON()
	for _, want := range []types.Number{types.UnknownNumber, types.Integer} {
		got, err := types.Of(p, p.Resources["t_thing"]).Lookup("by_name[*].ids")
		if err != nil ||
			got.Number != want || got.Go.String() != "[]*float64" {
			t.Errorf("got %+v, %v, want the number %v", got, err, want)
		}
		p.TerraformProvider = &schema.Provider{ResourcesMap: map[string]*schema.Resource{"t_thing": {Schema: map[string]*schema.Schema{
			"by_name": {
				Type: schema.TypeList, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"ids": {Type: schema.TypeSet, Elem: schema.TypeInt}}},
			},
		}}}}
	}
}
