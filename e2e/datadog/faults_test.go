package datadog

import (
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

func TestFaults(t *testing.T) {
	t.Parallel()
	e := start(t, committed(t))
	e.target(t, "big", big)

	t.Run("killed between resolving and creating", func(t *testing.T) {
		// Terraform checks its credentials before it can create, and hangs there.
		resume := e.vendor.Pause()
		defer resume()
		o := e.Create(t, downtime("killed", "monitorIdRef: {name: big}"))[0]
		o.WaitField(t, "spec.forProvider.monitorId", big)
		e.provider.Kill()
		resume()
		if sent := e.vendor.Writes(""); len(sent) > 0 {
			t.Fatalf("killed too late: %v", sent)
		}
		e.provider.Restart(t)
		e.arrives(t, o, big)
		e.settle(t, o)
		if sent := e.vendor.Writes("killed"); len(sent) != 1 {
			t.Errorf("want one create, got %v", sent)
		}
	})

	t.Run("the API server goes away", func(t *testing.T) {
		o := e.Create(t, slo("outage", "monitorIdsRefs: [{name: afterwards}, {name: big}]"))[0]
		o.WaitCondition(t, "Synced", "False", "afterwards")
		before := len(e.provider.Output())
		e.StopAPIServer()
		rig.Eventually(t, func() error {
			if !strings.Contains(e.provider.Output()[before:], "connection refused") {
				return errors.New("the provider has not met the outage")
			}
			return nil
		})
		e.StartAPIServer(t)
		e.target(t, "afterwards", "7")
		e.arrives(t, o, "[7,"+big+"]")
		if sent := e.vendor.Writes(`"outage"`); len(sent) != 1 {
			t.Errorf("want one create, got %v", sent)
		}
	})

	t.Run("a target is recreated under resolve Always", func(t *testing.T) {
		target := e.target(t, "recreated", "12345678")
		manifest := slo("always", "monitorIdsRefs: [{name: recreated, policy: {resolve: Always}}]")
		o := e.Apply(t, manifest, "--server-side")[0]
		e.arrives(t, o, "[12345678]")

		target.Delete(t)
		e.provider.Reconcile(t, o)
		o.WaitCondition(t, "Synced", "False", "spec.forProvider.monitorIds", "recreated")
		expect(t, "monitorIds without its target", o.Field(t, "spec.forProvider.monitorIds"), "[12345678]")

		e.target(t, "recreated", "9007199254740995")
		e.arrives(t, o, "[9007199254740995]")
		e.Apply(t, manifest, "--server-side")
		expect(t, "monitorIds after a re-apply", o.Field(t, "spec.forProvider.monitorIds"), "[9007199254740995]")
	})
}
