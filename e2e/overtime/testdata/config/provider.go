// Package config replaces that of the in-process example.
package config

import (
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	trconfig "github.com/typedref/typedref/pkg/config"
)

// Of an in-process resource, upjet needs only the name here.
const schemaJSON = `{"format_version":"1.0","provider_schemas":{"acme":{"resource_schemas":{
	"acme_thing":{"block":{"attributes":{"name":{"type":"string","optional":true}}}},
	"acme_pool":{"block":{"attributes":{"name":{"type":"string","optional":true}}}}}}}}`

func GetProvider() *config.Provider { return newProvider("acme.crossplane.io", false) }

func GetProviderNamespaced() *config.Provider { return newProvider("acme.m.crossplane.io", true) }

func newProvider(rootGroup string, async bool) *config.Provider {
	p := config.NewProvider([]byte(schemaJSON), "acme", "github.com/typedref/typedref/examples/provider-inprocess", nil,
		config.WithIncludeList(nil), config.WithTerraformPluginSDKIncludeList([]string{"acme_"}),
		config.WithTerraformProvider(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"acme_thing": thing(), "acme_pool": pool()}}),
		config.WithRootGroup(rootGroup), config.WithFeaturesPackage("internal/features"), config.WithBasePackages(config.BasePackages{}),
		config.WithDefaultResourceOptions(func(r *config.Resource) {
			r.ShortGroup, r.UseAsync, r.ExternalName = "cloud", async, config.IdentifierFromProvider
		}))
	toPool, toThing, appended := trconfig.To("acme_pool"), trconfig.To("acme_thing"), trconfig.To("acme_pool", trconfig.Append())
	p.Resources["acme_pool"].References["thing_id"] = toThing
	p.Resources["acme_thing"].References = config.References{
		"parent_id": toThing, "pool_id": toPool, "zone_id": toPool, "pool_ids": toPool, "owners": toPool, "tags": toPool,
		"more_ids": appended, "kept_ids": appended, "labels": appended,
		"query":        trconfig.To("acme_pool", trconfig.Join("+")),
		"ready_id":     trconfig.To("acme_pool", trconfig.WaitReady()),
		"size":         trconfig.To("acme_pool", trconfig.Attribute("size")),
		"either_id":    trconfig.AnyOf([]config.Reference{toPool, toThing}),
		"rule.pool_id": toPool, "rule.owners": toPool, "rule.more_ids": appended,
		"port.pool_id": toPool,
	}
	p.Resources["acme_thing"].ServerSideApplyMergeStrategies["port"] = config.MergeStrategy{ListMergeStrategy: config.ListMergeStrategy{
		MergeStrategy: config.ListTypeMap, ListMapKeys: config.ListMapKeys{InjectedKey: config.InjectedKey{Key: "index", DefaultValue: `"0"`}},
	}}
	addSources(p.Resources["acme_thing"].References)
	p.ConfigureResources()
	return p
}
