package inprocess_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/typedref/typedref/examples/provider-inprocess/config"
)

// The CRD of a Framework resource is made from schema.json, not the live schema.
func TestSchemaJSONIsCurrent(t *testing.T) {
	for _, name := range []string{"acme_network", "acme_firewall"} {
		r := config.GetProvider().Resources[name]
		var live resource.SchemaResponse
		r.TerraformPluginFrameworkResource.Schema(t.Context(), resource.SchemaRequest{}, &live)
		got, want := slices.Sorted(maps.Keys(r.TerraformResource.Schema)), slices.Sorted(maps.Keys(live.Schema.Attributes))
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q in schema.json, and %q live", name, got, want)
		}
	}
}
