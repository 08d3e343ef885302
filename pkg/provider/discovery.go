package provider

import (
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
)

// A discoveryGate also waits until the API server's discovery lists a kind, which is a moment after its CRD is Established.
// A controller that starts in between logs an error, and looks again only after ten seconds.
// Only a pointer to one is a Gate, since crossplane-runtime panics on a struct.
type discoveryGate struct {
	xpcontroller.Gate

	mapper meta.RESTMapper
}

func (g *discoveryGate) Register(start func(), kinds ...schema.GroupVersionKind) {
	aboutTenSeconds := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Steps: 10}

	// The gate calls this in a goroutine of its own, so no other kind waits.
	g.Gate.Register(func() {
		for _, kind := range kinds {
			// The controller reports an error that lasts, and goes on trying.
			_ = retry.OnError(aboutTenSeconds, meta.IsNoMatchError, func() error {
				_, err := g.mapper.RESTMapping(kind.GroupKind(), kind.Version)
				return err
			})
		}
		start()
	}, kinds...)
}
