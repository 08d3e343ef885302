package datadog

import (
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

// TestExactValues follows 7, 12345678 and 2^53+1 through an object's life.
// Datadog knows the neighbour too, so it would accept a rounded ID.
func TestExactValues(t *testing.T) {
	t.Parallel()
	e := start(t, committed(t))
	for name, id := range map[string]string{"small": "7", "medium": "12345678", "big": big, "neighbour": neighbour, "other": "8"} {
		e.target(t, name, id)
	}
	const (
		three = "[7,12345678," + big + "]"
		four  = "[7,8,12345678," + big + "]"
	)
	references := func(names ...string) string {
		const always = ", policy: {resolve: Always}}"
		return "monitorIdsRefs: [{name: " + strings.Join(names, always+", {name: ") + always + "]"
	}
	apply := func(t *testing.T, manifest string) rig.Object { return e.Apply(t, manifest, "--server-side")[0] }

	e.vendor.Seed("slo",
		`{"id":"old","name":"imported","type":"monitor","thresholds":[{"timeframe":"7d","target":99.9}],"monitor_ids":`+three+`}`)
	e.vendor.Seed("downtime", `{"id":`+big+`,"scope":["imported-one"],"timezone":"UTC","monitor_id":`+big+`}`)
	var (
		literal      = apply(t, slo("literal", "monitorIds: "+three))
		referring    = apply(t, slo("referring", references("small", "medium", "big")))
		referringOne = apply(t, downtime("referring-one", "monitorIdRef: {name: medium, policy: {resolve: Always}}"))
		imported     = apply(t, importing("old", slo("imported", "")))
		importedOne  = apply(t, importing(big, downtime("imported-one", "")))
		step         = func(name string, f func(*testing.T)) {
			if !t.Run(name, f) {
				t.FailNow()
			}
		}
	)

	step("create", func(t *testing.T) {
		e.arrives(t, literal, three)
		e.arrives(t, referring, three)
		e.arrives(t, referringOne, "12345678")
	})
	step("import with late-init", func(t *testing.T) {
		e.arrives(t, imported, three)
		e.arrives(t, importedOne, big)
		expect(t, "the external name", importedOne.ExternalName(t), big)
	})
	step("update", func(t *testing.T) {
		apply(t, slo("literal", "monitorIds: "+four))
		apply(t, slo("referring", references("small", "other", "medium", "big")))
		apply(t, downtime("referring-one", "monitorIdRef: {name: big, policy: {resolve: Always}}"))
		e.arrives(t, literal, four)
		e.arrives(t, referring, four)
		e.arrives(t, referringOne, big)
	})
	step("restart", func(t *testing.T) {
		writes := len(e.vendor.Writes(""))
		e.provider.Restart(t)
		for o, want := range map[rig.Object]string{literal: four, referring: four, referringOne: big, imported: three, importedOne: big} {
			e.provider.Reconcile(t, o)
			e.arrives(t, o, want)
		}
		if since := e.vendor.Writes("")[writes:]; len(since) > 0 {
			t.Errorf("a restart wrote to Datadog: %v", since)
		}
		if sent := e.vendor.Writes(neighbour); len(sent) > 0 {
			t.Errorf("a rounded ID was sent: %v", sent)
		}
	})
	step("neighbours", func(t *testing.T) {
		for _, c := range []struct {
			ids   string
			names []string
		}{
			{"[" + neighbour + "," + big + "]", []string{"neighbour", "big"}},
			{"[" + neighbour + "]", []string{"neighbour"}},
			{"[" + big + "]", []string{"big"}},
		} {
			apply(t, slo("literal", "monitorIds: "+c.ids))
			apply(t, slo("referring", references(c.names...)))
			e.arrives(t, literal, c.ids)
			e.arrives(t, referring, c.ids)
		}
	})
}
