package datadog

import (
	"strconv"
	"testing"
)

// TestSources runs the example's manifest, and then changes each source.
func TestSources(t *testing.T) {
	t.Parallel()
	e := start(t, committed(t))
	objects := e.Apply(t, exampleManifest(t, "cluster", "sources.yaml"))
	runbooks, monitor, downtime := objects[0], objects[1], objects[2]
	e.waitVendor(t, monitor, "options.escalation_message", `"Run du -sh ${DATA_DIR}, and page the owner."`)
	e.waitVendor(t, downtime, "monitor_tags", `["service:db","team:shop"]`)

	// Terraform would take each of these for a template, or for the escape of one.
	text := strconv.Quote("${1+1} $${a} $$${b} %{ if c } %%{d} $ % {\n\"é\\")
	runbooks.Patch(t, `{"data":{"disk.md":`+text+`}}`)
	monitor.Patch(t, `{"spec":{"forProvider":{"tags":["team:pay"]}}}`)
	e.waitVendor(t, monitor, "options.escalation_message", text)
	e.waitVendor(t, downtime, "monitor_tags", `["team:pay"]`)
	monitor.WaitField(t, "spec.forProvider.escalationMessage", text)
	monitor.WaitField(t, "status.atProvider.escalationMessage", text)

	e.settle(t, monitor)
	writes := len(e.vendor.Writes("Disk is filling"))
	e.provider.Restart(t)
	e.settle(t, monitor)
	if len(e.vendor.Writes("Disk is filling")) != writes {
		t.Error("the text was written again, so Terraform sees a difference")
	}
	runbooks.Delete(t)
	e.deleteAll(t, objects[1:])
}
