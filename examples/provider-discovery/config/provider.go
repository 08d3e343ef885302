// Package config says which Crossplane kinds the acme provider has.
package config

import (
	_ "embed"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/examples/provider-discovery/internal/tfprovider"
)

const modulePath = "github.com/typedref/typedref/examples/provider-discovery"

//go:embed schema.json
var schema []byte

// GetProviderNamespaced returns the configuration of the provider's only scope.
func GetProviderNamespaced() *ujconfig.Provider {
	p := ujconfig.NewProvider(schema, "acme", modulePath, nil,
		ujconfig.WithRootGroup("acme.m.example.com"),
		ujconfig.WithFeaturesPackage("internal/features"),
		ujconfig.WithBasePackages(ujconfig.BasePackages{}),
		ujconfig.WithIncludeList(nil),
		ujconfig.WithTerraformPluginFrameworkProvider(tfprovider.New()),
		ujconfig.WithTerraformPluginFrameworkIncludeList([]string{".+"}),
		ujconfig.WithDefaultResourceOptions(func(r *ujconfig.Resource) {
			r.ShortGroup = "compute"
			r.ExternalName = ujconfig.IdentifierFromProvider
		}),
	)
	p.AddResourceConfigurator("acme_server", func(r *ujconfig.Resource) {
		r.ExternalName.IdentifierFields = []string{"region"}
	})
	p.AddResourceConfigurator("acme_firewall", func(r *ujconfig.Resource) {
		r.References["server_ids"] = ujconfig.Reference{TerraformName: "acme_server"}
	})
	p.ConfigureResources()
	return p
}
