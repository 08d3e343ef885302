// Package config replaces that of the in-process example.
package config

import (
	_ "embed"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfsdk"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	trconfig "github.com/typedref/typedref/pkg/config"
)

// The test dumps it from the binaries.
//
//go:embed schema.json
var schemaJSON []byte

func GetProvider() *config.Provider {
	return newProvider("acme.crossplane.io")
}

func GetProviderNamespaced() *config.Provider {
	return newProvider("acme.m.crossplane.io", config.WithIncludeList(nil),
		config.WithTerraformProvider(tfsdk.New()), config.WithTerraformPluginSDKIncludeList([]string{"acme_probe"}),
		config.WithTerraformPluginFrameworkProvider(tfframework.New()), config.WithTerraformPluginFrameworkIncludeList([]string{"acme_gadget"}))
}

func newProvider(rootGroup string, clients ...config.ProviderOption) *config.Provider {
	p := config.NewProvider(trconfig.Schema(schemaJSON), "acme",
		"github.com/typedref/typedref/examples/provider-inprocess", nil, append(clients,
			config.WithRootGroup(rootGroup), config.WithFeaturesPackage("internal/features"), config.WithBasePackages(config.BasePackages{}),
			config.WithSchemaTraversers(&config.SingletonListEmbedder{}),
			config.WithDefaultResourceOptions(func(r *config.Resource) {
				r.ShortGroup, r.ExternalName = "cloud", config.IdentifierFromProvider
				fieldspec.SetUnnamedIsAbsent(r) // As in a provider from typedref new.
				r.TerraformConversions = []config.TerraformConversion{config.NewTFSingletonConversion()}
			}))...)
	p.AddResourceConfigurator("acme_probe", func(r *config.Resource) {
		trconfig.Field(r, "widget", trconfig.AsJSON())
		trconfig.Field(r, "banner", trconfig.AsJSON())
		trconfig.Field(r, "phrase", trconfig.Sensitive(true))
	})
	p.AddResourceConfigurator("acme_gadget", func(r *config.Resource) { trconfig.Field(r, "layout", trconfig.AsJSON()) })
	p.ConfigureResources()
	return p
}
