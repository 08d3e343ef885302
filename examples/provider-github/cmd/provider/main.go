// Command provider runs the GitHub controllers against the cluster that
// KUBECONFIG names. It needs `terraform` on PATH, and GITHUB_TOKEN.
package main

import (
	"context"
	"flag"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterapis "github.com/typedref/typedref/examples/provider-github/apis/cluster"
	namespacedapis "github.com/typedref/typedref/examples/provider-github/apis/namespaced"
	"github.com/typedref/typedref/examples/provider-github/config"
	cluster "github.com/typedref/typedref/examples/provider-github/internal/controller/cluster"
	namespaced "github.com/typedref/typedref/examples/provider-github/internal/controller/namespaced"
	"github.com/typedref/typedref/pkg/provider"
)

func main() {
	p := provider.Provider{
		Name: "provider-github",
		Cluster: provider.Scope{
			Config: config.GetProvider(), AddToScheme: clusterapis.AddToScheme, Setup: cluster.Setup, SetupGated: cluster.SetupGated,
		},
		Namespaced: provider.Scope{
			Config: config.GetProviderNamespaced(), AddToScheme: namespacedapis.AddToScheme,
			Setup: namespaced.Setup, SetupGated: namespaced.SetupGated,
		},
		Plugin: terraform.ProviderRequirement{Source: config.TerraformSource, Version: config.TerraformVersion},
	}
	// To stay small, this example has no ProviderConfig: one organization serves every resource.
	settings := terraform.ProviderConfiguration{}
	p.Flags = func(f *flag.FlagSet) {
		f.Func("owner", "the organization to manage", func(v string) error { settings["owner"] = v; return nil })
		f.Func("base-url", "the address of a GitHub Enterprise server", func(v string) error { settings["base_url"] = v; return nil })
	}
	p.Settings = func(context.Context, client.Client, resource.Managed) (terraform.ProviderConfiguration, error) {
		return settings, nil
	}
	provider.Main(p)
}
