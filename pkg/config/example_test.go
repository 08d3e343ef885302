package config_test

import (
	"fmt"

	"github.com/crossplane/upjet/v2/pkg/config"

	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/types/reference"
)

const schema = `{"format_version": "1.0", "provider_schemas": {"acme": {"resource_schemas": {
	"acme_repository": {"block": {"attributes": {"repo_id": {"type": "number", "computed": true}}}},
	"acme_runner": {"block": {"attributes": {"repository_ids": {"type": ["set", "number"], "optional": true}}}}}}}}`

func Example() {
	p := config.NewProvider(trconfig.Schema([]byte(schema)), "acme", "example.com/provider-acme", nil)
	p.AddResourceConfigurator("acme_runner", func(r *config.Resource) {
		r.References["repository_ids"] = trconfig.To("acme_repository", trconfig.Attribute("repo_id"), trconfig.Append())
	})
	p.ConfigureResources()

	row := reference.NewPlan(p).Bindings()[0].Row()
	fmt.Println(row.Path, row.GoType, "from", row.Source, "with", row.Options)
	// Output: repository_ids []*int64 from repo_id with append
}
