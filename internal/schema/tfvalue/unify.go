package tfvalue

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// ofOneType reports whether values, each sound for s, stay as they are when Terraform
// gives them one type, as it does within a collection. It makes "1" of the 1 in [1, "a"].
func ofOneType(values []any, s *schema.Schema) bool {
	if s == nil {
		return true
	}
	is := shapeOf(s)
	if is.kind == dynamic {
		return unifyUnchanged(values)
	}
	peers := map[*schema.Schema][]any{}
	for _, v := range values {
		elements, _ := v.([]any)
		for i, e := range elements {
			peers[is.at(i)] = append(peers[is.at(i)], e)
		}
		byKey, _ := v.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			peers[is.under(key)] = append(peers[is.under(key)], byKey[key])
		}
	}
	for below, values := range peers {
		if !ofOneType(values, below) {
			return false
		}
	}
	return true
}

func unifyUnchanged(values []any) bool {
	// The values were decoded from JSON, so they encode.
	text, _ := json.Marshal(values)
	var given ctyjson.SimpleJSONValue
	if given.UnmarshalJSON(text) != nil {
		return false
	}
	unified, err := convert.Convert(given.Value, cty.List(cty.DynamicPseudoType))
	if err != nil {
		return false
	}
	before, _ := given.MarshalJSON()
	after, _ := ctyjson.SimpleJSONValue{Value: unified}.MarshalJSON()
	return bytes.Equal(before, after)
}
