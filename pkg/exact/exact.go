package exact

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/typedref/typedref/internal/connector/inprocess"
	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/webhook"
)

// NewInitializer returns an initializer that refuses a spec in which a float64
// field has been rounded. It must come first, since other initializers save the
// resource, and would write the rounded number over the user's.
func NewInitializer(kube client.Client) managed.Initializer {
	return managed.InitializerFn(func(ctx context.Context, mg xpresource.Managed) error {
		if meta.WasDeleted(mg) {
			return nil
		}
		return numbers.CheckUnrounded(ctx, kube, mg)
	})
}

// Converting returns a manager whose conversion webhook runs the generated conversions, and has upjet's keep
// large integers and the spec's empty lists and maps. Give it to ctrl.NewWebhookManagedBy.
func Converting(mgr manager.Manager) manager.Manager {
	return webhook.Converting(mgr)
}

// WithoutDiffs returns a logger for upjet's in-process clients. At debug level, the SDKv2
// one prints each diff with its old and new values, sensitive or not, and the Framework
// one prints errors of the vendor's, which may repeat a secret.
func WithoutDiffs(l logging.Logger) logging.Logger {
	return inprocess.QuietLogger{Logger: l}
}
