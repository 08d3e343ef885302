// Provider runs the controllers against the cluster that KUBECONFIG names.
package main

import (
	"context"
	"flag"
	"log"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ujcontroller "github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/go-logr/logr/funcr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	apis "github.com/typedref/typedref/examples/provider-discovery/apis/namespaced"
	"github.com/typedref/typedref/examples/provider-discovery/config"
	"github.com/typedref/typedref/examples/provider-discovery/internal/clients"
	controller "github.com/typedref/typedref/examples/provider-discovery/internal/controller/namespaced"
	"github.com/typedref/typedref/examples/provider-discovery/internal/features"
)

func main() {
	endpoint := flag.String("endpoint", "http://127.0.0.1:8480", "the acme API")
	poll := flag.Duration("poll", time.Minute, "how often to read each object")
	flag.Parse()
	if err := run(*endpoint, *poll); err != nil {
		log.Fatal(err)
	}
}

func run(endpoint string, poll time.Duration) error {
	ctrl.SetLogger(funcr.New(func(prefix, args string) { log.Println(prefix, args) }, funcr.Options{}))
	cluster, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(cluster, ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	if err := apis.AddToScheme(mgr.GetScheme()); err != nil {
		return err
	}
	logger := logging.NewLogrLogger(ctrl.Log)
	flags := &feature.Flags{}
	flags.Enable(features.EnableBetaManagementPolicies)
	err = controller.Setup(mgr, ujcontroller.Options{
		Options: xpcontroller.Options{
			Logger: logger, GlobalRateLimiter: ratelimiter.NewGlobal(10), PollInterval: poll, MaxConcurrentReconciles: 4, Features: flags,
		},
		Provider:              config.GetProviderNamespaced(),
		OperationTrackerStore: ujcontroller.NewOperationStore(logger),
		SetupFn: func(context.Context, client.Client, resource.Managed) (terraform.Setup, error) {
			return clients.Setup(endpoint), nil
		},
	})
	if err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
