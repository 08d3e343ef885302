// Command provider runs the Datadog controllers against the cluster that
// KUBECONFIG names. It needs `terraform` on PATH.
package main

import (
	"github.com/crossplane/upjet/v2/pkg/terraform"

	clusterapis "github.com/typedref/typedref/examples/provider-datadog/apis/cluster"
	namespacedapis "github.com/typedref/typedref/examples/provider-datadog/apis/namespaced"
	"github.com/typedref/typedref/examples/provider-datadog/config"
	"github.com/typedref/typedref/examples/provider-datadog/internal/clients"
	cluster "github.com/typedref/typedref/examples/provider-datadog/internal/controller/cluster"
	namespaced "github.com/typedref/typedref/examples/provider-datadog/internal/controller/namespaced"
	"github.com/typedref/typedref/pkg/provider"
)

func main() {
	p := provider.Provider{
		Name: "provider-datadog",
		Cluster: provider.Scope{
			Config: config.GetProvider(), AddToScheme: clusterapis.AddToScheme, Setup: cluster.Setup, SetupGated: cluster.SetupGated,
		},
		Namespaced: provider.Scope{
			Config: config.GetProviderNamespaced(), AddToScheme: namespacedapis.AddToScheme,
			Setup: namespaced.Setup, SetupGated: namespaced.SetupGated,
		},
		Plugin: terraform.ProviderRequirement{Source: config.TerraformSource, Version: config.TerraformVersion},
	}
	p.Settings = clients.Settings(p)
	provider.Main(p)
}
