package tfvalue_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	terraform "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

func field(block terraform.SchemaBlock) *schema.Schema {
	return tfjson.GetV2ResourceMap(map[string]*terraform.Schema{"r": {Block: &block}})["r"].Schema["f"]
}

func attribute(name string, t cty.Type) map[string]*terraform.SchemaAttribute {
	return map[string]*terraform.SchemaAttribute{name: {AttributeType: tfschema.Representable(t), Optional: true}}
}

func check(t *testing.T, text string, s *schema.Schema) *tfvalue.Mismatch {
	t.Helper()
	v, err := number.Decode[any]([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tfvalue.Check(v, s)
}

// arrives converts a value as Terraform does with its configuration.
func arrives(t *testing.T, text string, to cty.Type) bool {
	t.Helper()
	var given ctyjson.SimpleJSONValue
	if err := given.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	got, err := convert.Convert(given.Value, to)
	if err != nil {
		return false
	}
	sent, err := ctyjson.SimpleJSONValue{Value: got}.MarshalJSON()
	return err == nil && string(sent) == text
}

func TestACollectionThatTerraformWouldChangeIsRefused(t *testing.T) {
	dynamic := cty.DynamicPseudoType
	for _, c := range []struct {
		of           cty.Type
		mixed, fixed string
	}{
		{cty.List(dynamic), `[1,"a"]`, `["1","a"]`},
		{cty.Map(dynamic), `{"a":true,"b":"x"}`, `{"a":"true","b":"x"}`},
		{cty.List(dynamic), `[{"id":1},{"id":"a"}]`, `[{"id":"1"},{"id":"a"}]`},
		{cty.List(dynamic), `[{"id":1,"name":"a"},{"id":2}]`, `[{"id":1,"name":"a"},{"id":2,"name":"b"}]`},
		{cty.List(dynamic), `[[1],["a"]]`, `[["1"],["a"]]`},
		{cty.List(dynamic), `[[1],{"a":1}]`, `[[1],[1]]`},
		{cty.List(cty.List(dynamic)), `[[1],["a"]]`, `[["1"],["a"]]`},
		{cty.Map(cty.List(dynamic)), `{"a":[1],"b":["x"]}`, `{"a":[1],"b":[2]}`},
		{cty.List(cty.Tuple([]cty.Type{cty.String, dynamic})), `[["a",1],["b","x"]]`, `[["a",1],["b",2]]`},
		{
			cty.List(cty.Object(map[string]cty.Type{"v": dynamic, "n": cty.Number})),
			`[{"n":1,"v":1},{"n":1,"v":"x"}]`, `[{"n":1,"v":"1"},{"n":1,"v":"x"}]`,
		},
	} {
		s := field(terraform.SchemaBlock{Attributes: attribute("f", c.of)})
		if arrives(t, c.mixed, c.of) || !arrives(t, c.fixed, c.of) {
			t.Errorf("%s: Terraform does not treat it as the case says", c.mixed)
		}
		if m := check(t, c.mixed, s); m == nil || m.Want != "a collection of one type" {
			t.Errorf("%s as %s: got %+v, want a refusal", c.mixed, c.of.FriendlyName(), m)
		}
		if m := check(t, c.fixed, s); m != nil {
			t.Errorf("%s as %s: %+v", c.fixed, c.of.FriendlyName(), m)
		}
	}
}

// Terraform makes a tuple of blocks that hold a dynamic value.
func TestBlocksMayDifferInType(t *testing.T) {
	s := field(terraform.SchemaBlock{NestedBlocks: map[string]*terraform.SchemaBlockType{"f": {
		NestingMode: terraform.SchemaNestingModeList,
		Block:       &terraform.SchemaBlock{Attributes: attribute("v", cty.DynamicPseudoType)},
	}}})
	if m := check(t, `[{"v":1},{"v":"x"}]`, s); m != nil {
		t.Errorf("refused: %+v", m)
	}
}

func TestAListOfDynamicValuesPassesJustIfItArrives(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var random func(depth int) any
	random = func(depth int) any {
		if depth == 0 {
			return []any{1, 1, 9007199254740993, "a", true, nil}[r.IntN(6)]
		}
		a, b := random(depth-1), random(r.IntN(depth))
		return []any{
			[]any{a}, []any{a}, []any{a, b}, []any{}, map[string]any{"a": a}, map[string]any{"a": a, "b": b}, map[string]any{},
		}[r.IntN(7)]
	}
	of := cty.List(cty.DynamicPseudoType)
	s := field(terraform.SchemaBlock{Attributes: attribute("f", of)})
	passed := map[bool]int{}
	for range 3000 {
		depth := r.IntN(3)
		text, err := json.Marshal([]any{random(depth), random(depth)})
		if err != nil {
			t.Fatal(err)
		}
		passes := check(t, string(text), s) == nil
		passed[passes]++
		if passes != arrives(t, string(text), of) {
			t.Fatalf("%s: passes is %t, and Terraform disagrees", text, passes)
		}
	}
	if passed[true] < 300 || passed[false] < 300 {
		t.Errorf("the values are one-sided: %v", passed)
	}
}
