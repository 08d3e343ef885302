package kinds

import (
	"fmt"
	"strings"
)

func blocksAndTimeouts(m team) {
	for spec, says := range map[string]string{
		"pump: [{}]": "at least 2 items", "pump: [{}, {}, {}, {}]": "at most 3 items", pumps + ", filter: [{meshSize: 1}]": "expected map",
	} {
		err := m.try("Tank", "refused", "", "forProvider: {name: refused, "+spec+"}")
		if err == nil || !strings.Contains(err.Error(), says) {
			m.t.Errorf("%s: want %q, got %v", spec, says, err)
		}
	}

	o := m.ready("Tank", "timed", "", "forProvider: {name: timed, filter: {meshSize: 3}, timeouts: {create: 2h, delete: 5m}, "+pumps+"}")
	m.item(o, "timed", "mesh", "3")
	m.item(o, "timed", "timeout", "2h0m0s")
	o.WaitField(m.t, "status.atProvider.filter.meshSize", "3")

	// No plan of SDKv2 shows this edit.
	m.edit(o, `"timeouts": {"delete": "7m"}`)
	m.restart(func() {})
	m.rests(o, "timed", "PUT")
	o.Delete(m.t)
	if deletions := m.shelf.Writes(`"name":"timed","timeout":"7m0s"`); len(deletions) != 1 {
		m.t.Errorf("the writes are %q", m.shelf.Writes(`"timed"`))
	}
}

func mistakesAreNamedBeforeAnyCall(m team) {
	o := m.apply("Tank", "picky", "", "forProvider: {name: picky, filter: {meshSize: 10}, "+pumps+"}")
	o.WaitCondition(m.t, "Synced", "False", "spec.forProvider.filter.meshSize: ", "expected filter.meshSize to be at most")
	m.edit(o, `"filter": {"meshSize": 9}, "source": "crateId"`)
	o.WaitCondition(m.t, "Synced", "False", `expected source to be one of ["crate_id"], got crateId`)
	m.edit(o, `"source": "crate_id"`)
	o.WaitReady(m.t)

	// This vendor would fail any call.
	const config = "{apiVersion: %s/v1beta1, kind: ProviderConfig, metadata: {namespace: %s, name: broken}, spec: {address: 'nothing:'}}"
	m.Create(m.t, fmt.Sprintf(config, m.group, m.name))
	o.Patch(m.t, `{"spec": {"providerConfigRef": {"kind": "ProviderConfig", "name": "broken"}, `+
		`"forProvider": {"filter": {"wideOpen": true}}}}`)
	o.WaitCondition(m.t, "Synced", "False", "spec.forProvider.filter.wideOpen: ", "conflicts with filter.meshSize")
	m.edit(o, `"filter": {"wideOpen": null}`)
	o.WaitCondition(m.t, "Synced", "False", "unsupported protocol scheme")
	m.rests(o, "picky", "PUT")
}

// The tank's key is in a block, and has a version. The crate's pin has none.
func writeOnlyArgumentsAreSentWhenTheyChange(m team) {
	const ref = "{name: source, key: value}"
	m.setSecret("source", "hush-1")
	m.setSecret("first", "hush-first")
	tank := m.ready("Tank", "keyed", "", "writeConnectionSecretToRef: {name: out}, "+
		"forProvider: {name: keyed, filter: {keyWoSecretRef: "+ref+"}, "+pumps+"}")
	crate := m.ready("Crate", "pinned", "", "forProvider: {name: pinned, pinSecretRef: "+ref+"}")
	initial := m.ready("Tank", "initial", "", "initProvider: {filter: {keyWoSecretRef: {name: first, key: value}}}, "+
		"forProvider: {name: initial, filter: {meshSize: 1}, "+pumps+"}")
	m.item(initial, "initial", "key", "hush-first")
	have := func(value, writes string) {
		m.t.Helper()
		m.item(tank, "keyed", "key", value)
		m.item(crate, "pinned", "pin", value)
		m.rests(tank, "keyed", writes)
		m.rests(crate, "pinned", writes)
		m.storesNowhere(value, "source")
	}
	have("hush-1", "PUT")

	m.setSecret("source", "hush-2")
	have("hush-2", "PUT PUT")
	tank.WaitEvent(m.t, "AppliedEdit", "Changed spec.forProvider.filter.keyWoSecretRef (not shown), after an edit")
	crate.WaitEvent(m.t, "AppliedEdit", "Changed spec.forProvider.pinSecretRef (not shown), after an edit")

	m.restart(func() {
		m.setSecret("source", "hush-3")
		m.Object("v1", "Secret", m.name, "first").Delete(m.t)
	})
	have("hush-3", "PUT PUT PUT")
	m.rests(initial, "initial", "PUT")
	initial.WaitReady(m.t)

	m.edit(tank, `"filter": {"meshSize": 2}`)
	tank.WaitEvent(m.t, "AppliedEdit", "Changed spec.forProvider.filter.meshSize from 0 to 2, after an edit")
	m.item(tank, "keyed", "key", "")
}

func anEditLetsADeletionThrough(m team) {
	edited := m.ready("Tank", "edited", "", "forProvider: {name: edited, lock: 'on', "+pumps+"}")
	lifted := m.ready("Tank", "lifted", "", "forProvider: {name: lifted, lock: 'on', "+pumps+"}")
	edited.Patch(m.t, `{"spec": {"managementPolicies": ["Observe", "Create", "Delete"]}}`)
	edited.StartDeleting(m.t)
	lifted.StartDeleting(m.t)
	edited.WaitCondition(m.t, "Synced", "False", "it is locked")
	lifted.WaitCondition(m.t, "Synced", "False", "it is locked")

	m.restart(func() {
		m.edit(edited, `"lock": "off"`)
		// The lock that is lifted at the vendor is not put back, though another field is edited.
		m.shelf.Seed("item", fmt.Sprintf(`{"id": %q, "name": "lifted"}`, lifted.ExternalName(m.t)))
		m.edit(lifted, `"note": "late"`)
	})
	lifted.WaitGone(m.t)
	edited.WaitCondition(m.t, "Synced", "False", "it is locked", "that needs Update in managementPolicies")
	edited.Patch(m.t, `{"spec": {"managementPolicies": ["*"]}}`)
	edited.WaitGone(m.t)
	if left := append(m.shelf.Named("item", "edited"), m.shelf.Named("item", "lifted")...); len(left) > 0 {
		m.t.Errorf("the vendor still has %q", left)
	}
}
