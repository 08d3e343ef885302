// Package config replaces that of the in-process example.
package config

import (
	_ "embed"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfsdk"
	trconfig "github.com/typedref/typedref/pkg/config"
)

// The test dumps it from the binaries.
//
//go:embed schema.json
var schemaJSON []byte

func GetProvider() *config.Provider {
	return newProvider("acme.crossplane.io")
}

const linked = true

func GetProviderNamespaced() *config.Provider {
	if !linked {
		return newProvider("acme.m.crossplane.io")
	}
	return newProvider("acme.m.crossplane.io", config.WithIncludeList(nil),
		config.WithTerraformProvider(tfsdk.New()), config.WithTerraformPluginSDKIncludeList([]string{"login$"}),
		config.WithTerraformPluginFrameworkProvider(tfframework.New()), config.WithTerraformPluginFrameworkIncludeList([]string{"seat$"}))
}

func newProvider(rootGroup string, clients ...config.ProviderOption) *config.Provider {
	p := config.NewProvider(trconfig.Schema(schemaJSON), "acme",
		"github.com/typedref/typedref/examples/provider-inprocess", nil, append(clients,
			config.WithRootGroup(rootGroup), config.WithFeaturesPackage("internal/features"), config.WithBasePackages(config.BasePackages{}),
			config.WithDefaultResourceOptions(func(r *config.Resource) {
				r.ShortGroup, r.ExternalName = "cloud", config.IdentifierFromProvider
				r.UseAsync = !strings.HasPrefix(r.Name, "acme_sync")
				r.References = config.References{"note": {TerraformName: r.Name}, "zone": trconfig.To(r.Name, trconfig.Attribute("code"))}
			}))...)
	p.AddResourceConfigurator("acme_ownedlogin", func(r *config.Resource) {
		r.ExternalName = config.TemplatedStringAsIdentifier("", "{{ .parameters.owner }}")
		r.References["owner"] = trconfig.To(r.Name, trconfig.Attribute("code"))
	})
	p.ConfigureResources()
	return p
}
