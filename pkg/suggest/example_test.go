package suggest_test

import (
	"fmt"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/suggest"
)

func ExampleReferences() {
	const schema = `{"format_version": "1.0", "provider_schemas": {"acme": {"resource_schemas": {
		"acme_server": {"block": {"attributes": {"name": {"type": "string", "required": true}}}},
		"acme_volume": {"block": {"attributes": {"server_id": {"type": "number", "optional": true}}}}}}}}`
	p := config.NewProvider([]byte(schema), "acme", "example.com/provider-acme", nil)
	p.Resources["acme_server"].ExternalName = config.IdentifierFromProvider

	for _, s := range suggest.References(p) {
		fmt.Println(s.Resource, s.Path, "->", s.Target)
	}
	// Output: acme_volume server_id -> acme_server
}
