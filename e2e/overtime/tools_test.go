package overtime

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/typedref/typedref/e2e/rig"
)

func (s site) jsonPatch(o rig.Object, patch string) {
	s.t.Helper()
	o.JSONPatch(s.t, s.expand(patch))
}

// saysOnAPoll is says for a change that wakes nothing, and that the provider's
// cache may not have seen at the first poll.
func (s site) saysOnAPoll(o rig.Object, status string, parts ...string) {
	s.t.Helper()
	rig.Eventually(s.t, func() error {
		s.poke(o)
		return rig.HasCondition(o.Get(s.t), "References", status, parts...)
	})
}

// reapplying creates a Thing, and applies its manifest again 30 to 50 ms after each
// change, as a composition or a self-healing GitOps tool does.
func (s site) reapplying(name, forProvider string, force bool) (o rig.Object, stop func()) {
	o, manifest := s.object("Thing", name), s.thingManifest(name, forProvider)
	ctx, cancel := context.WithCancel(s.t.Context())
	changes := o.WatchUntil(ctx, s.t)
	rig.Must(s.t, s.ServerSideApply(s.t, manifest, force))
	due := make(chan struct{}, 1)
	var wg sync.WaitGroup
	wg.Go(func() {
		defer close(due)
		for range changes {
			select {
			case due <- struct{}{}:
			default:
			}
		}
	})
	wg.Go(func() {
		for range due {
			time.Sleep(30*time.Millisecond + rand.N(20*time.Millisecond))
			if ctx.Err() == nil {
				if err := s.ServerSideApply(s.t, manifest, force); err != nil && !kerrors.IsConflict(err) && ctx.Err() == nil {
					s.t.Error(err)
				}
			}
		}
	})
	stop = func() { cancel(); wg.Wait() }
	s.t.Cleanup(stop)
	return o, stop
}
