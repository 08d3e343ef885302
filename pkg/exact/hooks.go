package exact

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/cli"
	"github.com/typedref/typedref/internal/connector/direct"
	"github.com/typedref/typedref/internal/connector/inprocess"
	"github.com/typedref/typedref/internal/connector/operation"
)

// Hooks chooses what a connector adds to upjet's. Its methods take the
// arguments of the functions of the same name in upjet's controller package.
//
// Each runs upjet's synchronous client. What upjet would write in the background is
// written there by this package, so the options for callbacks have no effect.
type Hooks struct {
	// Numbers carries large integers from Terraform's state to the resource,
	// and refuses the numbers that cannot be carried in either direction.
	Numbers bool
	// NumericID supports a resource whose id attribute is a number.
	NumericID bool
	// DecimalNames prints numbers in IDs and external names as plain decimals.
	DecimalNames bool
	// Guard is the controller's. Without one, every reconcile waits for its write.
	Guard *Guard
}

func (h Hooks) connector(
	kube client.Client, sf terraform.SetupFn, cfg *config.Resource, background bool, open connector.Opener,
) managed.ExternalConnector {
	k := &connector.Connector{
		Options:    connector.Options{Numbers: h.Numbers, NumericID: h.NumericID, DecimalNames: h.DecimalNames},
		Kube:       kube,
		SetupFn:    sf,
		Config:     cfg,
		Background: background,
		Open:       open,
		Memories:   operation.NewMemories(),
	}
	if h.Guard != nil {
		k.Guard = h.Guard.guard
	}
	return k
}

// NewConnector returns a connector that runs the Terraform CLI, or that talks to the plugin
// itself if direct.Use has been called on the options that the resource's config is from.
func (h Hooks) NewConnector(
	kube client.Client, ws controller.Store, sf terraform.SetupFn, cfg *config.Resource, opts ...controller.Option,
) managed.ExternalConnector {
	open := cli.Opener(ws, opts...)
	if plugin := direct.Serving(cfg); plugin != nil {
		open = plugin.Open
	}
	return h.connector(kube, sf, cfg, cfg != nil && cfg.UseAsync, open)
}

// NewTerraformPluginSDKConnector returns a connector that calls an SDKv2
// provider in process.
func (h Hooks) NewTerraformPluginSDKConnector(
	kube client.Client, sf terraform.SetupFn, cfg *config.Resource, ots *controller.OperationTrackerStore,
	opts ...controller.TerraformPluginSDKOption,
) managed.ExternalConnector {
	return h.connector(kube, sf, cfg, false, inprocess.SDK(ots, func(job *connector.Job) managed.ExternalConnector {
		return controller.NewTerraformPluginSDKConnector(job.Kube, job.Setup.Get, job.Config, ots, opts...)
	}))
}

// NewTerraformPluginSDKAsyncConnector returns a connector that calls an SDKv2
// provider in process, and writes in the background.
func (h Hooks) NewTerraformPluginSDKAsyncConnector(
	kube client.Client, ots *controller.OperationTrackerStore, sf terraform.SetupFn, cfg *config.Resource,
	opts ...controller.TerraformPluginSDKAsyncOption,
) managed.ExternalConnector {
	return h.connector(kube, sf, cfg, true, inprocess.SDK(ots, func(job *connector.Job) managed.ExternalConnector {
		async := controller.NewTerraformPluginSDKAsyncConnector(job.Kube, ots, job.Setup.Get, job.Config, opts...)
		return async.TerraformPluginSDKConnector
	}))
}

// NewTerraformPluginFrameworkConnector returns a connector that calls a Plugin
// Framework provider in process.
func (h Hooks) NewTerraformPluginFrameworkConnector(
	kube client.Client, sf terraform.SetupFn, cfg *config.Resource, ots *controller.OperationTrackerStore,
	opts ...controller.TerraformPluginFrameworkConnectorOption,
) managed.ExternalConnector {
	return h.connector(kube, sf, cfg, false, inprocess.Framework(ots, func(job *connector.Job) managed.ExternalConnector {
		return controller.NewTerraformPluginFrameworkConnector(job.Kube, job.Setup.Get, job.Config, ots, opts...)
	}))
}

// NewTerraformPluginFrameworkAsyncConnector returns a connector that calls a
// Plugin Framework provider in process, and writes in the background.
func (h Hooks) NewTerraformPluginFrameworkAsyncConnector(
	kube client.Client, ots *controller.OperationTrackerStore, sf terraform.SetupFn, cfg *config.Resource,
	opts ...controller.TerraformPluginFrameworkAsyncOption,
) managed.ExternalConnector {
	return h.connector(kube, sf, cfg, true, inprocess.Framework(ots, func(job *connector.Job) managed.ExternalConnector {
		async := controller.NewTerraformPluginFrameworkAsyncConnector(job.Kube, ots, job.Setup.Get, job.Config, opts...)
		return async.TerraformPluginFrameworkConnector
	}))
}
