package provider

import (
	"cmp"
	"context"
	"flag"
	"os"

	ujconversion "github.com/crossplane/upjet/v2/pkg/controller/conversion"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/conversion"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/typedref/typedref/internal/webhook"
	"github.com/typedref/typedref/internal/webhook/local"
)

type webhookOptions struct {
	certs, crds, host string
	port              int
}

func (o *webhookOptions) addFlags(f *flag.FlagSet) {
	// Crossplane sets the second, and its older releases the third.
	certs := cmp.Or(os.Getenv("CERTS_DIR"), os.Getenv("TLS_SERVER_CERTS_DIR"), os.Getenv("WEBHOOK_TLS_CERT_DIR"))
	f.StringVar(&o.certs, "certs-dir", certs, "the folder with the webhook's tls.crt and tls.key ($CERTS_DIR, $TLS_SERVER_CERTS_DIR)")
	f.IntVar(&o.port, "webhook-port", ctrlwebhook.DefaultPort, "where to serve the conversion webhook")
	f.StringVar(&o.crds, "install-crds", "", "a folder of CRDs to install first, with their conversions pointed at this process")
	f.StringVar(&o.host, "webhook-host", "", "the address to serve it on or, with --install-crds, the name by which the API server reaches it")
}

// server installs the CRDs, if it is to. The manager starts what it returns only if a kind is converted.
func (o webhookOptions) server(ctx context.Context, cfg *rest.Config) (ctrlwebhook.Server, error) {
	if o.crds == "" {
		return ctrlwebhook.NewServer(ctrlwebhook.Options{Host: o.host, Port: o.port, CertDir: o.certs}), nil
	}
	options, err := local.Install(ctx, cfg, o.crds, o.host, o.port)
	return ctrlwebhook.NewServer(options), errors.Wrap(err, "cannot install the CRDs")
}

// serveConversions comes after BeforeStart, which may have registered them itself.
func (p Provider) serveConversions(mgr ctrl.Manager, o webhookOptions) error {
	spoke := convertedKind(mgr.GetScheme())
	if spoke == nil {
		return nil
	}
	if o.certs == "" && o.crds == "" {
		mgr.GetLogger().Info("Conversions between API versions are not served, since there is no certificate: " +
			"pass --certs-dir, or --install-crds when running outside the cluster")
		return nil
	}

	_ = ujconversion.RegisterConversions(p.Cluster.Config, p.Namespaced.Config, mgr.GetScheme()) // It fails only the second time.
	if err := ctrl.NewWebhookManagedBy(webhook.Converting(mgr), spoke).Complete(); err != nil {
		return errors.Wrap(err, "cannot serve conversions")
	}
	return mgr.AddReadyzCheck("conversions", mgr.GetWebhookServer().StartedChecker())
}

// convertedKind returns any that has several versions, since one path serves them all.
func convertedKind(scheme *runtime.Scheme) runtime.Object {
	for kind := range scheme.AllKnownTypes() {
		o, _ := scheme.New(kind) // The scheme has just listed it.
		if _, isSpoke := o.(conversion.Convertible); isSpoke {
			return o
		}
	}
	return nil
}
