package datadog

import (
	"testing"
)

func TestResolution(t *testing.T) {
	t.Parallel()
	e := start(t, committed(t))

	t.Run("a later resolution keeps an earlier one", func(t *testing.T) {
		t.Parallel()
		expect(t, "monitorId", e.resolveInTwoSteps(t), "21")
	})

	t.Run("a re-apply changes nothing", func(t *testing.T) {
		t.Parallel()
		target := e.target(t, "reapplied", big)
		manifest := slo("reapplied", "monitorIdsRefs: [{name: reapplied}]")
		o := e.Apply(t, manifest)[0]
		e.arrives(t, o, "["+big+"]")
		e.settle(t, o)
		target.Delete(t) // A lost value could not be resolved again.
		generation := o.Field(t, "metadata.generation")
		for _, flags := range [][]string{nil, {"--server-side"}, {"--server-side"}, nil} {
			e.Apply(t, manifest, flags...)
			expect(t, "the generation", o.Field(t, "metadata.generation"), generation)
		}
	})

	// Created without its monitorId, a downtime would silence every monitor.
	for name, value := range map[string]string{"word": "abc", "fraction": "1.5", "overflow": "9223372036854775808"} {
		t.Run("a bad value is visible: "+name, func(t *testing.T) {
			t.Parallel()
			e.target(t, name, value)
			o := e.Create(t, downtime("bad-"+name, "monitorIdRef: {name: "+name+"}"))[0]
			parts := []string{"spec.forProvider.monitorId", "Monitor", name, value}
			o.WaitCondition(t, "Synced", "False", parts...)
			o.WaitWarning(t, parts...)
			e.provider.Reconcile(t, o)
			if sent := e.vendor.Writes("bad-" + name); len(sent) > 0 {
				t.Errorf("created without its reference: %v", sent)
			}
			o.Delete(t)
		})
	}

	t.Run("nothing is created before its target", func(t *testing.T) {
		t.Parallel()
		o := e.Create(t, downtime("waiting", "monitorIdRef: {name: absent}"))[0]
		o.WaitCondition(t, "Synced", "False", "spec.forProvider.monitorId", "absent", "not found")
		o.WaitWarning(t, "spec.forProvider.monitorId", "absent")
		e.provider.Reconcile(t, o)
		if sent := e.vendor.Writes("waiting"); len(sent) > 0 {
			t.Errorf("created without its reference: %v", sent)
		}
		e.target(t, "absent", "31")
		e.arrives(t, o, "31")
	})
}
