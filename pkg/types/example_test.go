package types_test

import (
	"fmt"
	"log"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/types"
)

func Example() {
	const schema = `{"format_version": "1.0", "provider_schemas": {"acme": {"resource_schemas": {
		"acme_slo": {"block": {"attributes": {"monitor_ids": {"type": ["set", "number"], "optional": true}}}}}}}}`
	p := config.NewProvider([]byte(schema), "acme", "example.com/provider-acme", nil)

	field, err := types.Of(p, p.Resources["acme_slo"]).Lookup("monitor_ids")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(field.Type.FriendlyName(), "is", field.Go, "in plain upjet")
	// Output: set of number is []*float64 in plain upjet
}
