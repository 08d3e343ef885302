package pipeline_test

import (
	"fmt"
	"log"
	"os"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/pipeline"
)

// A provider's generator calls Run, which is Generate that exits on an error.
func Example() {
	const schema = `{"format_version": "1.0", "provider_schemas": {"acme": {"resource_schemas": {
		"acme_node": {"block": {"attributes": {"parent_id": {"type": "number", "optional": true}}}}}}}}`
	p := config.NewProvider([]byte(schema), "acme", "example.com/provider-acme", nil)
	p.Resources["acme_node"].ExternalName = config.IdentifierFromProvider
	p.Resources["acme_node"].References["parent_id"] = config.Reference{TerraformName: "acme_node"}

	root, err := os.MkdirTemp("", "provider-acme")
	if err != nil {
		log.Fatal(err)
	}
	pipeline.Run(p, nil, root)
	if err := os.RemoveAll(root); err != nil {
		fmt.Println(err)
	}
	// Output:
	// acme_node.parent_id: *float64 -> *int64 (a number fed from an ID or an integer)
	// Generated 11 files with 1 reference: 11 written, 0 removed.
}
