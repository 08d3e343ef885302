package kinds

import "fmt"

const mayReplace = replace + `: "true"`

func aReplacementIsFollowed(m team) {
	crate := m.ready("Crate", "moved", "", "forProvider: {name: moved, zone: north}")
	tank := m.ready("Tank", "follower", "", "forProvider: {name: follower, crateIdRef: {name: moved}, "+pumps+"}")
	reporter := m.ready("Tank", "reporter", `typedref.github.io/follow: "false"`,
		"forProvider: {name: reporter, crateIdRef: {name: moved}, "+pumps+"}")
	chained := m.ready("Pebble", "chained", mayReplace, "forProvider: {name: chained, zoneRef: {name: moved}}")
	fixed := m.ready("Pebble", "fixed", "", "forProvider: {name: fixed, zoneRef: {name: moved}}")
	old := crate.ExternalName(m.t)
	refuses := func(parts ...string) {
		m.t.Helper()
		crate.WaitCondition(m.t, "Synced", "False", append(parts, `spec.forProvider.zone is "south" where the vendor has "north"`)...)
		m.rests(crate, "moved", "PUT")
	}

	m.edit(crate, `"zone": "south"`)
	refuses("requires replacing", replace)
	m.annotate(crate, replace, `"yes"`)
	refuses(`is "yes": set it to "true" or "false"`)
	crate.Patch(m.t, `{"metadata": {"annotations": {"`+replace+`": "true"}}, "spec": {"managementPolicies": ["Observe", "Create", "Update"]}}`)
	refuses("have both Create and Delete")

	crate.Patch(m.t, `{"spec": {"managementPolicies": ["Observe", "Create", "Delete"]}}`)
	id := m.item(crate, "moved", "zone", "south")
	crate.WaitField(m.t, "metadata.annotations["+externalName+"]", `"`+id+`"`)
	crate.WaitReady(m.t)
	crate.WaitEvent(m.t, "Replaced", `spec.forProvider.zone from "north" to "south"`)
	m.item(tank, "follower", "crate_id", id)
	m.item(chained, "chained", "zone", id)
	fixed.WaitCondition(m.t, "References", "False", "replace")
	m.item(fixed, "fixed", "zone", old)
	m.provider.Reconcile(m.t, reporter)
	reporter.WaitCondition(m.t, "References", "False", id)
	m.item(reporter, "reporter", "crate_id", old)

	m.restart(func() {})
	m.rests(crate, "moved", "PUT DELETE PUT")
}

func whatOnlyHasAStateIsReplaced(m team) {
	o := m.ready("Pebble", "rolled", mayReplace, "forProvider: {name: rolled, zone: north}")
	m.edit(o, `"zone": "south"`)
	o.WaitField(m.t, "status.atProvider.serial", `"`+m.item(o, "rolled", "zone", "south")+`"`)
	m.restart(func() { m.edit(o, `"zone": "east"`) })
	m.item(o, "rolled", "zone", "east")
	o.WaitReady(m.t)
	m.rests(o, "rolled", "PUT DELETE PUT DELETE PUT")
}

// No read would find the old one gone.
func aReplacementGoesOnAfterARestart(m team) {
	o := m.ready("Pebble", "halfway", mayReplace, "forProvider: {name: halfway, zone: north}")
	old := m.item(o, "halfway", "zone", "north")
	m.edit(o, `"zone": "south", "note": "refuse"`)
	o.WaitCondition(m.t, "Synced", "False", "refused")
	// Paused, it tries nothing while the provider is killed.
	m.annotate(o, "crossplane.io/paused", `"true"`)
	o.WaitField(m.t, "metadata.annotations[typedref.github.io/creating]", "")
	m.restart(func() {
		m.edit(o, `"zone": "north", "note": "again"`)
		m.annotate(o, "crossplane.io/paused", "null")
	})
	id := m.item(o, "halfway", "note", "again")
	o.WaitField(m.t, "status.atProvider.serial", `"`+id+`"`)
	if id == old {
		m.t.Error("the deleted object has been updated")
	}
}

// The vendor keeps a code in capitals.
func aFutileReplacementIsNotRepeated(m team) {
	o := m.ready("Tank", "futile", mayReplace, "forProvider: {name: futile, code: OLD, "+pumps+"}")
	m.edit(o, `"code": "new"`)
	says := []string{`spec.forProvider.code is "new" where the vendor has "NEW"`, "write the value as the vendor keeps it"}
	o.WaitCondition(m.t, "Synced", "False", says...)
	m.restart(func() {})
	m.rests(o, "futile", "PUT DELETE PUT")
	o.WaitCondition(m.t, "Synced", "False", says...)

	m.edit(o, `"code": "NEW"`)
	o.WaitReady(m.t)
	m.rests(o, "futile", "PUT DELETE PUT")
}

func aReplacementWaitsForTheDeletion(m team) {
	o := m.ready("Tank", "stuck", mayReplace, "forProvider: {name: stuck, code: OLD, lock: 'on', "+pumps+"}")
	m.edit(o, `"code": "NEW", "filter": {"meshSize": 10}`)
	o.WaitCondition(m.t, "Synced", "False", "spec.forProvider.filter.meshSize")
	m.rests(o, "stuck", "PUT")

	m.edit(o, `"filter": null`)
	o.WaitCondition(m.t, "Synced", "False", "cannot delete the object that is to be replaced", "it is locked")
	old := m.item(o, "stuck", "code", "OLD")
	m.shelf.Seed("item", fmt.Sprintf(`{"id": %q, "name": "stuck", "code": "OLD"}`, old))
	m.item(o, "stuck", "code", "NEW")
	o.WaitReady(m.t)
}
