// Command provider runs the Acme controllers against the cluster that
// KUBECONFIG names.
package main

import (
	"flag"
	"log"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/go-logr/logr/funcr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	clusterapis "github.com/typedref/typedref/examples/provider-inprocess/apis/cluster"
	namespacedapis "github.com/typedref/typedref/examples/provider-inprocess/apis/namespaced"
	"github.com/typedref/typedref/examples/provider-inprocess/config"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/clients"
	cluster "github.com/typedref/typedref/examples/provider-inprocess/internal/controller/cluster"
	namespaced "github.com/typedref/typedref/examples/provider-inprocess/internal/controller/namespaced"
)

func main() {
	poll := flag.Duration("poll", 10*time.Minute, "how often to check each resource for drift")
	rate := flag.Int("max-reconcile-rate", 10, "reconciles a second")
	verbosity := flag.Int("v", 0, "1 logs each reconcile")
	endpoint := flag.String("endpoint", "", "the address that cmd/api prints")
	flag.Parse()
	if *endpoint == "" {
		log.Fatal("-endpoint is required")
	}

	ctrl.SetLogger(funcr.New(func(prefix, args string) { log.Println(prefix, args) }, funcr.Options{Verbosity: *verbosity}))
	logger := logging.NewLogrLogger(ctrl.Log)
	features := &feature.Flags{}
	features.Enable(feature.EnableBetaManagementPolicies)
	o := controller.Options{
		Options: xpcontroller.Options{
			Logger:                  logger,
			PollInterval:            *poll,
			GlobalRateLimiter:       ratelimiter.NewGlobal(*rate),
			MaxConcurrentReconciles: *rate,
			Features:                features,
		},
		WorkspaceStore:        terraform.NewWorkspaceStore(logger, terraform.WithFeatures(features)),
		OperationTrackerStore: controller.NewOperationStore(logger),
		SetupFn:               clients.Setup(*endpoint),
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o controller.Options) error {
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(corev1.AddToScheme, clusterapis.AddToScheme, namespacedapis.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return err
	}
	cfg, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(cfg, ctrl.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	o.Provider = config.GetProvider()
	if err := cluster.Setup(mgr, o); err != nil {
		return err
	}
	o.Provider = config.GetProviderNamespaced()
	if err := namespaced.Setup(mgr, o); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
