package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ujresource "github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/settings"
)

func (p Provider) requirement() terraform.ProviderRequirement {
	r := p.Plugin
	r.Version = cmp.Or(r.Version, ">= 0.0.0")
	if strings.Count(r.Source, "/") == 2 { // It has its host, so upjet must not add one.
		r.Registry = cmp.Or(r.Registry, `provider["%s"]`)
	}
	return r
}

func (p Provider) printPlugin(w io.Writer) error {
	type byName[T any] = map[string]T
	r := p.requirement()
	return json.NewEncoder(w).Encode(byName[byName[byName[byName[string]]]]{
		"terraform": {"required_providers": {"plugin": {"source": r.Source, "version": r.Version}}},
	})
}

// setup returns what upjet calls before it runs Terraform.
func (p Provider) setup(terraformVersion string) terraform.SetupFn {
	read := p.Settings
	if read == nil {
		read = p.configured().Read
	}
	return func(ctx context.Context, kube client.Client, mg resource.Managed) (terraform.Setup, error) {
		configuration, err := read(ctx, kube, mg)
		r := p.requirement()
		if tr, ok := mg.(ujresource.Terraformed); ok && r.LocalName == "" {
			// Terraform finds a resource's provider by the first word of its type.
			r.LocalName, _, _ = strings.Cut(tr.GetTerraformResourceType(), "_")
		}
		return terraform.Setup{Version: terraformVersion, Requirement: r, Configuration: configuration}, err
	}
}

// ConfigOf returns the configuration that a resource names, and records that it is
// in use. It is for a Settings function whose ProviderConfig is written by hand.
func (p Provider) ConfigOf(ctx context.Context, kube client.Client, mg resource.Managed) (client.Object, error) {
	return p.configured().ConfigOf(ctx, kube, mg)
}

func (p Provider) configured() settings.Scopes {
	return settings.Scopes{Cluster: p.Cluster.Config, Namespaced: p.Namespaced.Config}
}
