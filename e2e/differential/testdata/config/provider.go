// Package config replaces that of the in-process example.
package config

import (
	_ "embed"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"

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
	return newProvider("acme.m.crossplane.io")
}

func newProvider(rootGroup string) *config.Provider {
	p := config.NewProvider(trconfig.Schema(schemaJSON), "acme", "github.com/typedref/typedref/examples/provider-inprocess", nil,
		config.WithRootGroup(rootGroup), config.WithFeaturesPackage("internal/features"), config.WithBasePackages(config.BasePackages{}),
		config.WithDefaultResourceOptions(func(r *config.Resource) {
			r.ShortGroup, r.ExternalName, r.UseAsync = "cloud", config.IdentifierFromProvider, false
			fieldspec.SetUnnamedIsAbsent(r)
			trconfig.Field(r, "size", trconfig.AsInt64())
		}))
	p.AddResourceConfigurator("acme_panel", func(r *config.Resource) {
		r.OperationTimeouts = config.OperationTimeouts{Update: 7 * time.Minute, Delete: 9 * time.Minute}
	})
	p.ConfigureResources()
	return p
}
