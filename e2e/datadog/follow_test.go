package datadog

import (
	"testing"

	"github.com/typedref/typedref/pkg/pipeline"
)

// Package overtime has the many cases. This one goes through the real plugin.
func TestAnSLOFollowsAndHoldsItsMonitor(t *testing.T) {
	t.Parallel()
	e := start(t, variant(t, "following", nil, pipeline.Follow(), pipeline.OrderDeletion()))
	e.target(t, "first", "7")
	e.vendor.Reserve("second", 9007199254740993)
	second := e.Create(t, `
apiVersion: monitor.datadog.crossplane.io/v1alpha1
kind: Monitor
metadata: {name: second}
spec:
  forProvider: {name: second, type: query alert, query: q, message: m}
`)[0]
	o := e.Apply(t, slo("follows", "monitorIdsRefs: [{name: first}]"), "--server-side")[0]
	e.arrives(t, o, "[7]")
	e.Apply(t, slo("follows", "monitorIdsRefs: [{name: second}]"), "--server-side")
	e.arrives(t, o, "["+big+"]")
	o.WaitCondition(t, "References", "True", big+` from Monitor "second"`)

	second.StartDeleting(t)
	second.WaitCondition(t, "Synced", "False", `ServiceLevelObjective "follows"`)
	expect(t, "the held monitor", e.vendor.Field("monitor", big, "name"), `"second"`)
	o.Delete(t)
	second.WaitGone(t)
	expect(t, "the freed monitor", e.vendor.Field("monitor", big, "name"), "")
}
