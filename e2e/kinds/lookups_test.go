package kinds

import (
	"fmt"
	"maps"
	"strings"

	"github.com/typedref/typedref/e2e/rig"
)

const yardLookups = `
plugin: {source: local/yard}
dataSources:
  yard_gauge:
    kind: GaugeLookup
    shortGroup: test
    references:
      item: {terraformName: yard_crate}
    fields:
      key: {connectionKey: password}
  yard_token: {kind: TokenLookup, shortGroup: test}
  yard_ticket: {kind: TicketLookup, shortGroup: test}
  yard_pebble: {kind: PebbleLookup, shortGroup: test}
  yard_badge: {kind: BadgeLookup, shortGroup: test}
`

const postgresLookups = `
dataSources:
  postgresql_tables:
    shortGroup: test
    references:
      database: {terraformName: postgresql_database}
`

func withLookups(cases map[string]func(team)) map[string]func(team) {
	maps.Copy(cases, map[string]func(team){
		"exact": aLookupGivesAnExactNumber, "by-id": aLookupTakesAnID, "no-match": aLookupThatMatchesNothing,
		"edited": aLookupIsReadAtEachEdit, "follows": aLookupFollowsItsReferences, "minted": aNewIDInEachReadComesToRest,
		"dropped": deletingALookupTouchesNothing, "secret-id": aSensitiveIDIsNoName, "both": lookupsAndDeclaredReferencesCombine,
	})
	return cases
}

// seed makes an item behind the provider's back.
func (m team) seed(id, name, serial string) {
	m.shelf.Seed("item", fmt.Sprintf(`{"id": %q, "name": %q, "serial": %q, "key": "hush-%[1]s"}`, id, name, serial))
}

func (m team) hasName(o rig.Object, want string) {
	m.t.Helper()
	m.becomes(o, func() string { return o.Get(m.t).GetAnnotations()[externalName] }, want)
}

func (m team) publishes(o rig.Object, key, want string) {
	m.t.Helper()
	m.becomes(o, func() string { return string(m.secrets()["out"].Data[key]) }, want)
}

func aLookupGivesAnExactNumber(m team) {
	m.seed("exact", "exact-source", pastFloat64)
	gauge := m.ready("GaugeLookup", "sdk", "", "writeConnectionSecretToRef: {name: out}, forProvider: {item: exact}")
	gauge.WaitField(m.t, "status.atProvider.serial", pastFloat64)
	m.hasName(gauge, "gauge-exact-source")
	m.publishes(gauge, "attribute.key", "hush-exact")
	m.publishes(gauge, "password", "hush-exact")

	m.provider.Reconcile(m.t, gauge)
	if spec, annotations := gauge.Field(m.t, "spec.forProvider"), gauge.Field(m.t, "metadata.annotations"); spec != `{"item":"exact"}` ||
		strings.Contains(annotations, "applied") || strings.Contains(annotations, "creat") || len(m.secrets()) != 1 {
		m.t.Errorf("it has the spec %s, the annotations %s and %d Secrets", spec, annotations, len(m.secrets()))
	}

	tank := m.ready("Tank", "of-sdk", "", "forProvider: {name: of-sdk, serialRef: {name: sdk}, "+pumps+"}")
	m.item(tank, "of-sdk", "serial", pastFloat64)
	if writes := m.writes("exact-source"); writes != "" {
		m.t.Errorf("the item has had the writes %s", writes)
	}
}

func aLookupTakesAnID(m team) {
	const id = "9007199254740997"
	m.seed(id, "by-id", id)
	byID := m.ready("TicketLookup", "by-id", "", "forProvider: {id: "+id+"}")
	byID.WaitField(m.t, "status.atProvider.name", `"by-id"`)
	m.hasName(byID, id)

	m.seed("by-item", "by-item", pastFloat64)
	m.ready("TicketLookup", "by-item", "", "forProvider: {item: by-item}")
	tank := m.ready("Tank", "of-framework", "",
		"forProvider: {name: of-framework, serialRef: {kind: TicketLookup, name: by-item}, "+pumps+"}")
	m.item(tank, "of-framework", "serial", pastFloat64)

	// SDKv2 declares an id that it does not take.
	gauge := m.apply("GaugeLookup", "sdk", "", "forProvider: {item: by-item, id: any}")
	gauge.WaitCondition(m.t, "Ready", "False", "spec.forProvider.id: Invalid or unknown key")
	m.edit(gauge, `"id": null`)
	gauge.WaitReady(m.t)
}

func aLookupThatMatchesNothing(m team) {
	m.setSecret("pin", "hush-pin")
	gauge := m.apply("GaugeLookup", "late", "", "forProvider: {item: late, pinSecretRef: {name: pin, key: value}}")
	gauge.WaitCondition(m.t, "Ready", "False", "no item late opens to the pin")
	m.seed("late", "late", "1")
	gauge.WaitReady(m.t)

	// The tank's note is an argument of the look-up, and so still in its spec when the results are gone.
	tank := m.ready("Tank", "user", "", "forProvider: {name: lookup-user, noteRef: {name: late}, lockRef: {name: late}, "+pumps+"}")
	m.item(tank, "lookup-user", "lock", "gauge-late")
	m.edit(gauge, `"item": "never"`)
	gauge.WaitCondition(m.t, "Ready", "False", "no item never")
	m.hasName(gauge, "")
	gauge.WaitField(m.t, "status.atProvider", "{}")
	tank.WaitCondition(m.t, "References", "False", "note", "lock", "its result is not set yet")
	if conditions := tank.Field(m.t, "status.conditions"); !strings.Contains(conditions, `"reason":"TargetMissing"`) {
		m.t.Errorf("the conditions are %s", conditions)
	}
	m.rests(tank, "lookup-user", "PUT")
	tank.WaitField(m.t, "spec.forProvider.note", `"late"`)

	m.seed("never", "found", "2")
	m.item(tank, "lookup-user", "lock", "gauge-found")
	m.item(tank, "lookup-user", "note", "never")
	tank.WaitCondition(m.t, "References", "True")
}

// This data source has no id, so no new external name wakes the object.
func aLookupIsReadAtEachEdit(m team) {
	m.seed("first", "first", "1")
	m.seed("second", "second", "2")
	pebble := m.ready("PebbleLookup", "edited", "", observed+"forProvider: {item: first}")
	m.edit(pebble, `"item": "second"`)
	pebble.WaitField(m.t, "status.atProvider.name", `"second"`)
	m.hasName(pebble, "")
}

// aLookupIsReadAtEachPoll comes after the other cases, which count on there being no poll.
func aLookupIsReadAtEachPoll(m team) {
	m.provider.Kill()
	m.run(m.t, "3s")
	m.seed("polled", "polled", "1")
	gauge := m.ready("GaugeLookup", "polled", "", "forProvider: {item: polled}")
	for _, name := range []string{"drifted", "again"} {
		m.shelf.Drift("item", "polled", fmt.Sprintf(`{"name": %q}`, name))
		gauge.WaitField(m.t, "status.atProvider.name", `"`+name+`"`)
		m.hasName(gauge, "gauge-"+name)
	}
}

func aLookupFollowsItsReferences(m team) {
	gauge := m.apply("GaugeLookup", "of-crate", "", "forProvider: {itemRef: {name: crate}}")
	gauge.WaitCondition(m.t, "Synced", "False", "crate")
	crate := m.ready("Crate", "crate", "", "forProvider: {name: followed-1}")
	m.hasName(gauge, "gauge-followed-1")

	m.annotate(crate, "typedref.github.io/order-deletion", `"false"`)
	rig.Delete(m.t, crate)
	m.ready("Crate", "crate", "", "forProvider: {name: followed-2}")
	m.hasName(gauge, "gauge-followed-2")
	gauge.WaitReady(m.t)
}

func lookupsAndDeclaredReferencesCombine(m team) {
	m.seed("both", "both", pastFloat64)
	pointer := m.ready("Crate", "pointer", "", "forProvider: {name: pointer, note: both}")
	gauge := m.ready("GaugeLookup", "gauge", "", "writeConnectionSecretToRef: {name: out}, forProvider: {}, "+
		"references: [{field: item, from: [{kind: Crate, name: pointer, attribute: note}]}]")
	const from = "from: [{kind: GaugeLookup, name: gauge, attribute: "
	tank := m.declare("Tank", "of-both", pumps, "{field: ticketId, "+from+"serial}]}")
	crate := m.declare("Crate", "with-key", "", "{field: pin, "+from+"key}]}")
	m.item(tank, "of-both", "ticket_id", pastFloat64)
	m.item(crate, "with-key", "pin", "hush-both")

	m.edit(pointer, `"note": "neither"`)
	gauge.WaitCondition(m.t, "Ready", "False", "no item neither")
	tank.WaitCondition(m.t, "References", "False", "its result is not set yet", "keeps "+pastFloat64)
	crate.WaitCondition(m.t, "References", "False", "its result is not set yet")
	m.rests(tank, "of-both", "PUT")
	m.rests(crate, "with-key", "PUT")

	m.seed("neither", "neither", "2")
	m.item(tank, "of-both", "ticket_id", "2")
	m.item(crate, "with-key", "pin", "hush-neither")
}

func aNewIDInEachReadComesToRest(m team) {
	token := m.ready("TokenLookup", "minted", "", "forProvider: {name: looked-up}")
	first := token.ExternalName(m.t)
	m.provider.Reconcile(m.t, token)

	m.restart(func() {
		second := token.ExternalName(m.t)
		// A request that meets a conflict is tried again.
		if reads := len(m.shelf.Named("item", "looked-up")); reads > 3 || second == first {
			m.t.Errorf("it was read %d times, and has had the names %s and %s", reads, first, second)
		}
	})
	m.becomes(token, func() string {
		o := token.Get(m.t)
		return fmt.Sprint(rig.Field(o, "status.atProvider.id") == `"`+o.GetAnnotations()[externalName]+`"`)
	}, "true")
}

func deletingALookupTouchesNothing(m team) {
	const config = "{apiVersion: %s/v1beta1, kind: ProviderConfig, metadata: {namespace: %s, name: own}, spec: {address: %q}}"
	own := m.Create(m.t, fmt.Sprintf(config, m.group, m.name, m.shelf.URL))[0]
	m.seed("kept", "untouched", "1")
	m.setSecret("pin", "hush-pin")
	const spec = "providerConfigRef: {kind: ProviderConfig, name: own}, forProvider: {%s}"
	gauge := m.ready("GaugeLookup", "kept", "", fmt.Sprintf(spec, "item: kept, pinSecretRef: {name: pin, key: value}"))
	token := m.ready("TokenLookup", "counted", "", fmt.Sprintf(spec, "name: counted"))
	m.ready("Tank", "user", "", "forProvider: {name: kept-user, noteRef: {name: kept}, "+pumps+"}")

	rig.Delete(m.t, m.Object("v1", "Secret", m.name, "pin"))
	gauge.WaitCondition(m.t, "Synced", "False", "pinSecretRef")
	rig.Delete(m.t, token)
	if reads := m.writes("counted"); reads != "PUT" {
		m.t.Errorf("the reads of its life are %q, want one", reads)
	}

	m.restart(func() {
		own.StartDeleting(m.t)
		own.Patch(m.t, `{"metadata": {"finalizers": null}}`)
	})
	rig.Delete(m.t, gauge)
	if len(m.shelf.Named("item", "untouched")) != 1 {
		m.t.Error("the item is gone")
	}
}

func aSensitiveIDIsNoName(m team) {
	m.seed("private", "private", "424242")
	badge := m.ready("BadgeLookup", "private", "", "writeConnectionSecretToRef: {name: out}, forProvider: {item: private}")
	m.publishes(badge, "attribute.id", "424242")
	m.hasName(badge, "")
	badge.WaitField(m.t, "status.atProvider", `{"item":"private","name":"private"}`)
}

func tablesAreLookedUp(m team) {
	missing := m.apply("TablesLookup", "missing", "", "forProvider: {database: nowhere}")
	missing.WaitCondition(m.t, "Ready", "False", `"nowhere" does not exist`)

	m.db.Query(m.t, "create table sought_a (n int)")
	m.edit(missing, `"database": "postgres", "likeAnyPatterns": ["sought%"]`)
	missing.WaitField(m.t, "status.atProvider.tables", `[{"objectName":"sought_a","schemaName":"public","tableType":"BASE TABLE"}]`)
	m.db.Query(m.t, "drop table sought_a")
	m.provider.Reconcile(m.t, missing)
	missing.WaitField(m.t, "status.atProvider.tables", "")
	missing.WaitReady(m.t)

	referring := m.apply("TablesLookup", "referring", "", "forProvider: {databaseRef: {name: sought}}")
	m.ready("Database", "sought", "", "forProvider: {name: sought}")
	referring.WaitField(m.t, "status.atProvider.database", `"sought"`)
}
