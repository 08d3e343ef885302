// Command webhook serves the example's conversions, as a provider's main does.
package main

import (
	"errors"
	"flag"
	"log"

	"github.com/crossplane/upjet/v2/pkg/controller/conversion"
	"github.com/go-logr/logr/funcr"
	ctrl "sigs.k8s.io/controller-runtime"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	apis "github.com/typedref/typedref/examples/provider-inprocess/apis/cluster"
	"github.com/typedref/typedref/examples/provider-inprocess/apis/cluster/cloud/v1beta1"
	"github.com/typedref/typedref/examples/provider-inprocess/config"
	controller "github.com/typedref/typedref/examples/provider-inprocess/internal/controller/cluster"
)

func main() {
	certs, port := flag.String("certs", "", ""), flag.Int("port", 0, "")
	plain := flag.Bool("plain", false, "register the webhook as plain upjet does")
	flag.Parse()
	ctrl.SetLogger(funcr.New(func(prefix, args string) { log.Println(prefix, args) }, funcr.Options{}))
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: *port, CertDir: *certs}),
	})
	if err != nil {
		log.Fatal(err)
	}
	setup := controller.SetupWebhookWithManager
	if *plain {
		setup = func(mgr ctrl.Manager) error { return ctrl.NewWebhookManagedBy(mgr, &v1beta1.Firewall{}).Complete() }
	}
	err = errors.Join(apis.AddToScheme(mgr.GetScheme()), setup(mgr),
		conversion.RegisterConversions(config.GetProvider(), nil, mgr.GetScheme()))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(mgr.Start(ctrl.SetupSignalHandler()))
}
