package datadog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

// TestExample runs the manifests that the example ships.
func TestExample(t *testing.T) {
	t.Parallel()
	e := start(t, committed(t))
	// One scope after the other, since their monitors have the same names.
	t.Run("namespaced", func(t *testing.T) {
		e.deleteAll(t, e.createSLOs(t, "namespaced", 100, 9))
	})
	t.Run("cluster", func(t *testing.T) {
		objects := e.createSLOs(t, "cluster", 9007199254740993, 12345678)
		t.Run("settled", func(t *testing.T) { e.testSettled(t, objects[3]) })
		t.Run("combined", e.testCombined)
		e.deleteAll(t, objects)
	})
}

// createSLOs needs latency > errors, which tells a sorted result from the user's order.
func (e *env) createSLOs(t *testing.T, scope string, latency, errors int64) []rig.Object {
	e.vendor.Reserve("Checkout latency", latency)
	e.vendor.Reserve("Checkout errors", errors)
	objects := e.Apply(t, exampleManifest(t, scope, "slo.yaml"))
	byName, bySelector := objects[2], objects[3]
	sorted := fmt.Sprintf("[%d,%d]", errors, latency)

	e.arrives(t, bySelector, sorted)
	expect(t, "the references beside the selector", bySelector.Field(t, "spec.forProvider.monitorIdsRefs"), "")
	byName.WaitField(t, "spec.forProvider.monitorIds", fmt.Sprintf("[%d,%d]", latency, errors))
	e.waitVendor(t, byName, "monitor_ids", sorted)
	byName.WaitField(t, "status.atProvider.monitorIds", sorted)
	for _, o := range objects {
		o.WaitReady(t)
	}
	expect(t, "a literal target", byName.Field(t, "spec.forProvider.thresholds[0].target"), "99.9")
	return objects
}

func (e *env) deleteAll(t *testing.T, objects []rig.Object) {
	ids := make([]string, len(objects))
	for i, o := range objects {
		ids[i] = o.ExternalName(t)
		if e.vendor.Field(vendorKind(o), ids[i], "id") == "" {
			t.Errorf("Datadog does not have %s", o)
		}
	}
	rig.Delete(t, objects...)
	for i, o := range objects {
		expect(t, "Datadog's ID for the deleted "+o.String(), e.vendor.Field(vendorKind(o), ids[i], "id"), "")
	}
}

func (e *env) testSettled(t *testing.T, o rig.Object) {
	e.settle(t, o)
	seen := len(e.provider.Requests(t))
	e.provider.Reconcile(t, o)
	e.provider.Reconcile(t, o)
	for _, r := range e.provider.Requests(t)[seen:] {
		if r.Name == o.Name && r.Subresource != "status" {
			t.Errorf("a settled resource caused %+v", r)
		}
	}
}

func (e *env) testCombined(t *testing.T) {
	manifest := exampleManifest(t, "cluster", "combined.yaml")
	objects := e.Apply(t, manifest, "--server-side")
	composite, mapped, maintenance, tagged := objects[0], objects[1], objects[2], objects[3]

	t.Run("join", func(t *testing.T) {
		e.waitVendor(t, composite, "query", `"`+big+` && 12345678"`)
	})
	t.Run("format", func(t *testing.T) {
		e.waitVendor(t, maintenance, "message", `"Silences Checkout errors (monitor 12345678)"`)
		e.arrives(t, maintenance, "12345678")
	})
	t.Run("format with append", func(t *testing.T) {
		e.waitVendor(t, tagged, "tags", `["monitor:12345678","team:shop"]`)
		expect(t, "tags", tagged.Field(t, "spec.forProvider.tags"), `["team:shop"]`)
	})
	t.Run("map", func(t *testing.T) {
		mapped.WaitField(t, "spec.forProvider.thresholds", `{"critical":"99.9","warning":"99.95"}`)
		e.waitVendor(t, mapped, "options.thresholds", `{"critical":99.9,"warning":99.95}`)
		e.settle(t, mapped)

		e.Apply(t, strings.Replace(manifest, "    thresholdsRefs:\n      critical: {name: by-name}\n", "", 1), "--server-side")
		mapped.WaitField(t, "spec.forProvider.thresholds", `{"warning":"99.95"}`)
		e.waitVendor(t, mapped, "options.thresholds", `{"warning":99.95}`)
	})
}
