// Package config describes the provider to upjet: its resources in this file,
// and the references between them in references.go.
package config

import (
	_ "embed"

	"github.com/crossplane/upjet/v2/pkg/config"
)

const modulePath = "github.com/typedref/typedref/examples/provider-github"

// The Terraform provider that schema.json was dumped from.
const (
	TerraformSource  = "hashicorp/github"
	TerraformVersion = "5.45.0"
)

//go:embed schema.json
var schema string

// GetProvider returns the configuration of the cluster-scoped resources.
func GetProvider() *config.Provider {
	return newProvider("github.crossplane.io")
}

// GetProviderNamespaced returns the configuration of the namespaced resources.
func GetProviderNamespaced() *config.Provider {
	return newProvider("github.m.crossplane.io")
}

func newProvider(rootGroup string) *config.Provider {
	p := config.NewProvider([]byte(schema), "github", modulePath, nil,
		config.WithRootGroup(rootGroup),
		config.WithFeaturesPackage("internal/features"),
		config.WithBasePackages(config.BasePackages{}),
		config.WithDefaultResourceOptions(func(r *config.Resource) {
			r.ShortGroup = "org"
			r.ExternalName = config.IdentifierFromProvider
		}))

	p.AddResourceConfigurator("github_repository", func(r *config.Resource) {
		r.ExternalName = config.NameAsIdentifier
		// Terraform refuses private beside visibility, and default_branch is
		// another resource's to set.
		r.LateInitializer.IgnoredFields = []string{"private", "default_branch"}
	})
	addReferences(p)
	p.ConfigureResources()
	return p
}
