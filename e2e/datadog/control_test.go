package datadog

import (
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/pkg/pipeline"
)

func withoutHooks() pipeline.Option {
	return pipeline.WithoutHooks("persist-references", "exact-numbers", "guard", "numeric-id", "decimal-names", "atomic-sets")
}

// TestControls shows the faults that the hooks mend, and so that the other
// tests can fail. If upstream mends one, its case here fails.
func TestControls(t *testing.T) {
	t.Parallel()
	e := start(t, variant(t, "no-hooks", nil, withoutHooks()))
	e.target(t, "big", big)
	e.target(t, "neighbour", neighbour)

	t.Run("a reference is rounded", func(t *testing.T) {
		t.Parallel()
		o := e.Create(t, downtime("referring", "monitorIdRef: {name: big}"))[0]
		o.WaitField(t, "spec.forProvider.monitorId", neighbour)
		e.waitVendor(t, o, "monitor_id", neighbour)
	})
	t.Run("a literal is rounded", func(t *testing.T) {
		t.Parallel()
		o := e.Create(t, downtime("literal", "monitorId: "+big))[0]
		e.waitVendor(t, o, "monitor_id", neighbour)
	})
	t.Run("an import is rounded", func(t *testing.T) {
		t.Parallel()
		e.vendor.Seed("downtime", `{"id":5,"scope":["imported"],"timezone":"UTC","monitor_id":`+big+`}`)
		o := e.Create(t, importing("5", downtime("imported", "")))[0]
		o.WaitField(t, "spec.forProvider.monitorId", neighbour)
	})
	t.Run("a later resolution unsets an earlier one", func(t *testing.T) {
		t.Parallel()
		expect(t, "monitorId", e.resolveInTwoSteps(t), "")
	})
}

// resolveInTwoSteps resolves monitorId, then message in a later reconcile. It
// returns monitorId as it is in the first stored version that has the message.
func (e *env) resolveInTwoSteps(t *testing.T) string {
	e.target(t, "early", "21")
	o := e.Create(t, downtime("two-steps", "monitorIdRef: {name: early}, messageRef: {name: late, policy: {resolution: Optional}}"))[0]
	o.WaitField(t, "spec.forProvider.monitorId", "21")
	o.WaitReady(t)
	versions := o.Watch(t)
	late := e.target(t, "late", "22")
	_, err := e.Kubectl("", "patch", "monitors.monitor.datadog.crossplane.io", late.Name,
		"--subresource=status", "--type=merge", `--patch={"status":{"atProvider":{"id":"22"}}}`)
	rig.Must(t, err)
	e.provider.Reconcile(t, o)
	for u := range versions {
		if rig.Field(u, "spec.forProvider.message") != "" {
			o.Patch(t, `{"metadata":{"annotations":{"crossplane.io/paused":"true"}}}`)
			return rig.Field(u, "spec.forProvider.monitorId")
		}
	}
	t.Fatal("message was never resolved")
	return ""
}
