package main

import (
	"context"
	"os"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// shared turns on upjet's shared-plugin mode when the environment names the plugin.
func shared(setup terraform.SetupFn) terraform.SetupFn {
	if os.Getenv("SHARED_PLUGIN") == "" {
		return setup
	}
	const ttl = 1 << 30 // One process serves the whole run, which is this mode at its cheapest.
	scheduler := terraform.NewSharedProviderScheduler(logging.NewNopLogger(), ttl, terraform.WithSharedProviderOptions(
		terraform.WithNativeProviderPath(os.Getenv("SHARED_PLUGIN")), terraform.WithNativeProviderName(os.Getenv("SHARED_PLUGIN_ADDRESS"))))
	return func(ctx context.Context, kube client.Client, mg resource.Managed) (terraform.Setup, error) {
		s, err := setup(ctx, kube, mg)
		s.Scheduler = scheduler
		return s, err
	}
}
