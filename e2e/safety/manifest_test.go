package safety

import "strings"

func emptyCollectionsArrive(s site) {
	o := s.apply("empties", "items: [a], labels: {k: v}, zone: north")
	s.arrives(o, `items=["a"]`, `labels={"k":"v"}`)
	s.apply("empties", "items: [], labels: {k: v}, zone: north")
	s.arrives(o, "items=[]")
	// A server-side apply turns a map that it empties into null, and then refuses that.
	o.Patch(s.t, `{"spec": {"forProvider": {"labels": {"k": null}}}}`)
	s.arrives(o, "labels=")
	s.provider.Reconcile(s.t, o)
	o.WaitField(s.t, "spec.forProvider.items", "[]")
	o.WaitField(s.t, "spec.forProvider.labels", "{}")
	s.wantWrites(o, 3)

	// A refused replacement names its field.
	s.apply("empties", "items: [], labels: {}, zone: south")
	o.WaitCondition(s.t, "Synced", "False", `spec.forProvider.zone is "south" where the vendor has "north"`, "undo it")
	s.apply("empties", "items: [], labels: {}, zone: north")
	o.WaitReady(s.t)
	s.wantWrites(o, 3)
}

func forProviderWinsOverInitProvider(s site) {
	o := s.applyWith("zero", "", "initProvider: {labels: {k: initial}, code: FIRST}", "labels: {k: ''}")
	s.arrives(o, `labels={"k":""}`, `code="FIRST"`)
}

func lateInitializationAvoidsConflicts(s site) {
	o := s.apply("custom", "custom: x")
	s.arrives(o, `preset="custom"`)
	o.WaitField(s.t, "spec.forProvider.items", `["default"]`) // The author's rules hold for the rest.
	s.apply("custom", "custom: z")
	s.arrives(o, `custom="z"`)
	o.WaitField(s.t, "spec.forProvider.preset", "")
	s.delete(o)

	// The user's field wins over one that was filled earlier.
	o = s.apply("preset", "")
	o.WaitField(s.t, "spec.forProvider.preset", `"basic"`)
	s.apply("preset", "custom: x")
	s.arrives(o, `custom="x"`)
	o.WaitField(s.t, "spec.forProvider.preset", "")

	// No mistake in a spec holds up a deletion.
	s.apply("preset", "custom: x, preset: basic")
	s.delete(o)
}

func updatesWithoutEffectBackOff(s site) {
	o := s.apply("loop", "code: abc")
	o.WaitCondition(s.t, "Converged", "False",
		`spec.forProvider.code is "abc" where the vendor has "ABC"`, "write the value as the vendor keeps it")
	const reconciles = 4
	before := len(s.writes(o))
	for range reconciles {
		s.provider.Reconcile(s.t, o)
	}
	// Two repeats come early, however slow the machine.
	if writes := s.writes(o); len(writes) > before+2 {
		s.t.Errorf("%d reconciles made %d updates", reconciles, len(writes)-before)
	}

	s.apply("loop", "code: ABC")
	o.WaitCondition(s.t, "Converged", "True")
}

func updatesSayWhatTheyChange(s site) {
	o := s.apply("told", "note: first")
	id := s.vendorHas(o, `note="first"`)
	o.WaitField(s.t, "spec.forProvider.preset", `"basic"`)
	s.provider.Reconcile(s.t, o)
	s.apply("told", "note: second")
	o.WaitEvent(s.t, "AppliedEdit", `Changed spec.forProvider.note from "first" to "second", after an edit`)

	s.provider.Reconcile(s.t, o)
	s.vendor.Seed("account", strings.Replace(s.vendor.Object("account", id), "second", "theirs", 1))
	s.provider.Reconcile(s.t, o)
	o.WaitEvent(s.t, "UndidDrift", `Changed back spec.forProvider.note from "theirs" to "second"`)

	s.applyWith("told", "", "managementPolicies: [Observe, Create, Delete]", "note: third")
	o.WaitCondition(s.t, "Converged", "False", `an update would change spec.forProvider.note from "second" to "third"`)
	s.wantWrites(o, 3)

	missing := s.applyWith("missing", "annotations: {crossplane.io/external-name: '404'}", "managementPolicies: [Observe, Update]", "")
	missing.WaitCondition(s.t, "Synced", "False", `the vendor has nothing with the ID "404"`)
}
