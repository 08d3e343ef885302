package safety

import (
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/released"
)

const asWritten = "typedref.github.io/as-written"

// upgraded has the last release store some objects, and today's provider take over.
func upgraded(t *testing.T, today build) {
	w := start(t, generate(t, rig.Release(t, released.Last), "safety-released"))
	// The release evaluated a call on every path but that of the Framework in process.
	evaluating, cli := []path{{"Login", true}, {"Seat", true}, {"Login", false}}, []path{{"Login", true}, {"Seat", true}}
	const call = `note: '${upper("a")}'`

	w.each(t, "plain", paths(), func(s site) {
		s.setSecret("plain", "hush-plain")
		plain, emptied := s.apply("plain", `note: "$${a}", passwordSecretRef: `+s.ref("plain")), s.apply("emptied", "items: [a]")
		s.arrives(plain)
		s.arrives(emptied)
		s.arrives(s.applyWith("zero", "", "initProvider: {labels: {k: initial}}", "labels: {k: ''}"), `labels={"k":"initial"}`)
	})
	w.each(t, "call", evaluating, func(s site) {
		edited, accepted := s.apply("edited", call), s.apply("accepted", call)
		s.arrives(edited, `note="A"`)
		s.arrives(accepted, `note="A"`)
	})
	w.each(t, "secret", cli, func(s site) {
		for _, name := range []string{"escaped", "meant"} {
			s.setSecret(name, "hush$${x}")
			s.arrives(s.apply(name, "passwordSecretRef: "+s.ref(name)), `password="hush${x}"`)
		}
	})
	w.provider.Kill()
	w.each(t, "emptied", paths(), func(s site) { s.apply("emptied", "items: []") })
	writes := len(w.vendor.Writes(""))

	w.InstallCRDs(t, today.crds)
	w.run(t, today)
	stops := func(s site, o rig.Object, parts ...string) {
		o.WaitCondition(s.t, "Synced", "False", append(parts, asWritten)...)
	}
	w.each(t, "goes on", paths(), func(s site) {
		s.provider.Reconcile(s.t, s.object("plain"))
		s.object("plain").WaitReady(s.t)
		stops(s, s.object("emptied"), `spec.forProvider.items is empty where the vendor has ["a"]`)
		stops(s, s.object("zero"), `spec.forProvider.labels[k] is "" where initProvider has "initial"`, "remove the field")
	})
	w.each(t, "call stops", evaluating, func(s site) {
		stops(s, s.object("edited"), "spec.forProvider.note", `write the text that the vendor has, "A"`)
		stops(s, s.object("accepted"), "spec.forProvider.note")
		s.apply("edited", "note: A").WaitReady(s.t)
	})
	w.each(t, "secret stops", cli, func(s site) {
		stops(s, s.object("escaped"), "spec.forProvider.passwordSecretRef", "store the value that the vendor has")
		stops(s, s.object("meant"), "spec.forProvider.passwordSecretRef")
	})
	w.each(t, "zero removed", paths(), func(s site) {
		s.object("zero").Patch(s.t, `{"spec": {"forProvider": {"labels": null}}}`)
		s.object("zero").WaitReady(s.t)
	})
	for _, write := range w.vendor.Writes("")[writes:] {
		t.Errorf("the upgrade sent %v", write)
	}

	w.each(t, "secret goes on", cli, func(s site) {
		s.setSecret("escaped", "hush${x}")
		s.object("escaped").WaitReady(s.t)
		s.vendorHas(s.object("escaped"), `password="hush${x}"`)

		s.annotate(s.object("meant"), asWritten, `"true"`)
		s.arrives(s.object("meant"), `password="hush$${x}"`)
	})
	w.each(t, "call as written", evaluating, func(s site) {
		s.annotate(s.object("accepted"), asWritten, `"true"`)
		s.arrives(s.object("accepted"), `note="${upper(\"a\")}"`)
	})
	w.each(t, "emptied as written", paths(), func(s site) {
		s.annotate(s.object("emptied"), asWritten, `"true"`)
		s.arrives(s.object("emptied"), "items=[]")
	})
	w.provider.ShowsNoSecret(t)
}
