package reference_test

import (
	"fmt"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/types/reference"
)

func ExampleNewPlan() {
	const schema = `{"format_version": "1.0", "provider_schemas": {"acme": {"resource_schemas": {
		"acme_node": {"block": {"attributes": {"parent_id": {"type": "number", "optional": true}}}}}}}}`
	p := config.NewProvider([]byte(schema), "acme", "example.com/provider-acme", nil)
	p.Resources["acme_node"].ExternalName = config.IdentifierFromProvider
	p.Resources["acme_node"].References["parentId"] = config.Reference{TerraformName: "acme_node"}

	fmt.Println(reference.NewPlan(p).Err())
	// Output: error: acme_node: parentId: the resource has no field "parentId": did you mean "parent_id"?
}
