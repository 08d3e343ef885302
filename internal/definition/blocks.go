package definition

import (
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// embedSingleBlocks makes an object of each block that holds at most one element.
func embedSingleBlocks(r *config.Resource) {
	// upjet's conversion wants a wildcard after each list, and none after an object.
	prefixes := map[string]string{}
	_ = tfschema.Walk(r.TerraformResource, tfschema.Generated, func(n tfschema.Node) bool { // The Plan reports one that is too deep.
		if n.IsElement || tfschema.Block(n.Schema) == nil || n.Schema.Type == schema.TypeMap {
			return false
		}
		path := prefixes[n.Parent()] + n.Name
		prefixes[n.Path] = path + "."
		if !tfschema.IsCollection(n.Schema.Type) {
			return true
		}

		prefixes[n.Path] = path + "[*]."
		if n.Schema.MaxItems == 1 {
			r.AddSingletonListConversion(path, path) // The second is for conversions between API versions.
		}
		return true
	})
}

// convertSingleBlocks comes after the author's configurators, which may have added that conversion or replaced them all.
func convertSingleBlocks(r *config.Resource) {
	conversion := config.NewTFSingletonConversion()
	if len(r.TFListConversionPaths()) > 0 && !slices.Contains(r.TerraformConversions, conversion) {
		r.TerraformConversions = append(r.TerraformConversions, conversion)
	}
}
