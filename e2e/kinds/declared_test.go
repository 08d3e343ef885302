package kinds

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/typedref/typedref/e2e/rig"
)

const pastFloat64 = "9007199254740993" // 2^53+1

// declare applies an object that has its own name at the vendor.
func (m team) declare(kind, name, forProvider string, references ...string) rig.Object {
	m.t.Helper()
	spec := fmt.Sprintf("forProvider: {name: %s, %s}, references: [%s]", name, forProvider, strings.Join(references, ", "))
	return m.apply(kind, name, "", spec)
}

func (m team) label(o rig.Object, tier string) {
	m.t.Helper()
	o.Patch(m.t, `{"metadata": {"labels": {"tier": "`+tier+`"}}}`)
}

func anyFieldIsFilled(m team) {
	const awkward = `say "hi" \ <b>`
	m.ready("Ticket", "big", "", "forProvider: {id: 9007199254740995, name: any-big}")
	m.ready("Ticket", "small", "", "forProvider: {id: 4, name: any-small, note: '"+awkward+"'}")
	const big, small = "{kind: Ticket, name: big}", "{kind: Ticket, name: small}"
	spec := "forProvider: {pump: [{rate: low}], labels: {own: mine}}, references: [" + strings.Join([]string{
		"{field: name, from: [" + small + ", {kind: Ticket.test, name: big, attribute: name}], format: '%s-of-%s'}",
		"{field: ticketId, from: [" + big + "]}",
		"{field: tickets, from: [" + small + ", " + big + "], format: 'no. %s'}",
		"{field: filter.meshSize, from: [" + small + "]}",
		"{field: 'pump[1].rate', from: [" + small + "]}",
		"{field: 'labels[a.b]', from: [" + small + "]}",
		`{field: note, from: [{kind: Ticket, name: small, attribute: note}], format: '{"text": %q, "share": "5%%"}'}`,
	}, ", ") + "]"
	// The CRD wants two pumps.
	if err := m.try("Tank", "filled", "", spec); err == nil || !strings.Contains(err.Error(), "at least 2 items") {
		m.t.Errorf("got %v", err)
	}
	o := m.apply("Tank", "filled", "", strings.Replace(spec, "{rate: low}", "{rate: low}, {}", 1))
	written := o.Field(m.t, "spec.forProvider") + o.Field(m.t, "spec.references")

	const name = "4-of-any-big"
	id := m.item(o, name, "ticket_id", "9007199254740995")
	for field, want := range map[string]string{
		"tickets": "[no. 4 no. 9007199254740995]", "mesh": "4", "pump": "[map[rate:low] map[rate:4]]", "labels": "map[a.b:4 own:mine]",
	} {
		m.item(o, name, field, want)
	}
	var note string
	var document struct{ Text, Share string }
	rig.Must(m.t, json.Unmarshal([]byte(m.shelf.Field("item", id, "note")), &note))
	if err := json.Unmarshal([]byte(note), &document); err != nil || document.Text != awkward || document.Share != "5%" {
		m.t.Errorf("the vendor has %s (%v)", note, err)
	}

	o.WaitCondition(m.t, "References", "True", `spec.forProvider.ticketId: 9007199254740995 from Ticket "any-field/big"`)
	m.restart(func() {})
	m.rests(o, name, "PUT")
	if now := o.Field(m.t, "spec.forProvider") + o.Field(m.t, "spec.references"); now != written {
		m.t.Errorf("the spec %s has become %s", written, now)
	}
}

func aDeclaredReferenceWaitsAndFollows(m team) {
	const reference = "{field: note, from: [{kind: Crate, name: source, attribute: note}]}"
	o := m.declare("Bin", "follows", "", reference)
	keeps := m.declare("Bin", "keeps", "", reference)
	m.annotate(keeps, "typedref.github.io/follow", `"false"`)
	o.WaitCondition(m.t, "Synced", "False", "spec.forProvider.note: cannot get referenced resource", `Crate "waiting/source"`)

	source := m.ready("Crate", "source", "", "forProvider: {name: waited, note: first}")
	m.item(o, "follows", "note", "first")
	m.item(keeps, "keeps", "note", "first")
	m.edit(source, `"note": "second"`)
	m.item(o, "follows", "note", "second")
	o.WaitEvent(m.t, "AppliedEdit", `spec.forProvider.note from "first" to "second"`)
	m.provider.Reconcile(m.t, keeps)
	keeps.WaitCondition(m.t, "References", "False", "now gives second", "keeps first")
	m.annotate(keeps, "typedref.github.io/refresh", `"now"`)
	m.item(keeps, "keeps", "note", "second")

	// A value that would replace the object is taken back.
	fixed := m.declare("Bin", "fixed-zone", "", "{field: zone, from: [{kind: Crate, name: source, attribute: note}], format: 'zone-%s'}")
	fixed.WaitReady(m.t)
	m.edit(source, `"note": "third"`)
	fixed.WaitCondition(m.t, "References", "False", "would replace the object")
	fixed.WaitReady(m.t)
	m.item(fixed, "fixed-zone", "zone", "zone-second")

	m.item(o, "follows", "note", "third")
	m.edit(source, `"note": null`)
	o.WaitCondition(m.t, "References", "False", "keeps third")
	m.restart(func() {})
	m.rests(o, "follows", "PUT PUT PUT")

	m.declare("Bin", "follows", "")
	m.item(o, "follows", "note", "")
	o.WaitCondition(m.t, "References", "True")
}

func mistakesInReferencesAreNamed(m team) {
	tooMany := make([]string, 65)
	for i := range tooMany {
		tooMany[i] = fmt.Sprintf("{field: 'labels[l%d]', from: [{kind: Ticket, name: any}]}", i)
	}
	err := m.try("Bin", "crowded", "", "forProvider: {name: crowded}, references: ["+strings.Join(tooMany, ", ")+"]")
	if err == nil || !strings.Contains(err.Error(), "at most 64 items") {
		m.t.Errorf("65 references give %v", err)
	}

	m.ready("Crate", "target", "", "forProvider: {name: mistaken, note: abc}")
	const target = "from: [{kind: Crate, name: target, attribute: note}]"
	if err := m.try("Tank", "bare", "", "forProvider: {"+pumps+"}, references: [{field: names, "+target+"}]"); err == nil {
		m.t.Error("a tank needs no name")
	}

	var o rig.Object
	for _, c := range []struct{ forProvider, reference, says string }{
		{"", "{field: noet, " + target + "}", `spec.forProvider.noet: the kind has no argument "noet" there: did you mean "note"?`},
		{"", "{field: note, from: [{kind: Crat, name: target}]}", `the provider has no kind "Crat": did you mean "Crate"?`},
		{"", "{field: note, from: [{kind: Crate, name: target, attribute: uuidd}]}", `did you mean "uuid"?`},
		{"", "{field: ticketId, " + target + "}", `"abc", the attribute note of Crate "mistakes/target", as an int64: it is not a number`},
		{"", "{field: ticketId, " + target + ", format: '1%s'}", `cannot use "1abc", the formatted value, as an int64`},
		{"note: mine", "{field: note, " + target + "}", "both forProvider and spec.references give it: keep one"},
		{"crateIdRef: {name: target}", "{field: crateId, " + target + "}", "it has a reference or a selector of its own"},
		{"", "{field: note, from: [{kind: Crate, name: target, namespace: default}]}", "a target is in the object's own namespace"},
		{"", "{field: note, from: [{kind: Crate, name: target, attribute: pin}]}", "is sensitive, and the field is not"},
	} {
		o = m.declare("Tank", "mistaken-tank", strings.TrimSuffix(pumps+", "+c.forProvider, ", "), c.reference)
		o.WaitCondition(m.t, "Synced", "False", c.says)
		o.WaitCondition(m.t, "References", "False", c.says)
	}
	m.rests(o, "mistaken-tank", "")
	m.declare("Tank", "mistaken-tank", pumps, "{field: note, "+target+"}")
	m.item(o, "mistaken-tank", "note", "abc")
}

func selectorsAndConfigMapsFillFields(m team) {
	const manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: settings}, data: {ticket: %q}}"
	rig.Must(m.t, m.ServerSideApply(m.t, fmt.Sprintf(manifest, m.name, pastFloat64+"\n"), true))
	m.label(m.ready("Sticker", "b", "", "forProvider: {id: sel-b, name: sel-b}"), "web")
	const selector = "from: [{kind: Sticker, selector: {matchLabels: {tier: web}}}]"
	o := m.declare("Tank", "selecting", pumps, "{field: tickets, "+selector+"}", "{field: note, "+selector+"}",
		"{field: ticketId, from: [{kind: ConfigMap, name: settings, key: ticket}]}",
		"{field: crateId, from: [{kind: Crate, name: absent, policy: {resolution: Optional}}]}")
	m.item(o, "selecting", "ticket_id", pastFloat64)

	m.label(m.ready("Sticker", "a", "", "forProvider: {id: sel-a, name: sel-a}"), "web")
	m.item(o, "selecting", "tickets", "[sel-a sel-b]")
	m.item(o, "selecting", "note", "sel-b")
	rig.Must(m.t, m.ServerSideApply(m.t, fmt.Sprintf(manifest, m.name, "5"), true))
	m.item(o, "selecting", "ticket_id", "5")
	m.item(o, "selecting", "crate_id", m.ready("Crate", "absent", "", "forProvider: {name: come}").ExternalName(m.t))
}

func aCycleIsAnError(m team) {
	// One of its links is a generated reference.
	tank := m.apply("Tank", "cycle-tank", "", "forProvider: {name: cycle-tank, crateIdRef: {name: cycle-crate}, "+pumps+"}")
	crate := m.declare("Crate", "cycle-crate", "", "{field: note, from: [{kind: Tank, name: cycle-tank}]}")
	says := []string{`spec.forProvider.note: the references form a cycle, from this object to Tank "cycle/cycle-tank" to Crate`, "remove one"}
	crate.WaitCondition(m.t, "Synced", "False", says...)
	m.declare("Crate", "cycle-crate", "note: own")
	tank.WaitReady(m.t)

	m.declare("Crate", "cycle-crate", "", "{field: note, from: [{kind: Tank, name: cycle-tank}]}")
	crate.WaitCondition(m.t, "Synced", "False", says...)
	m.rests(crate, "cycle-crate", "PUT")
}

func declaredReferencesOrderDeletion(m team) {
	parent := m.ready("Bin", "parent", "", "forProvider: {name: ordered-parent}")
	child := m.declare("Pebble", "ordered-child", "", "{field: note, from: [{kind: Bin, name: parent, attribute: serial}]}")
	child.WaitReady(m.t)
	m.restart(func() { parent.StartDeleting(m.t) })
	parent.WaitCondition(m.t, "Synced", "False", "deletion waits", `Pebble "ordered/ordered-child"`)
	m.rests(parent, "ordered-parent", "PUT")
	child.Delete(m.t)
	parent.WaitGone(m.t)
}

func aSecretGoesFromOneRoleToAnother(m team) {
	m.setSecret("source", "hush-first")
	origin := m.ready("Role", "origin", "", "forProvider: {name: origin, passwordSecretRef: {name: source, key: value}}")
	const from = "from: [{kind: Role, name: origin, attribute: password}"
	same := m.declare("Role", "same", "login: true", "{field: passwordWo, "+from+"]}")
	longer := m.declare("Role", "longer", "login: true",
		"{field: passwordSecretRef, "+from+", {kind: Role, name: origin}], format: '%s-of-%s'}")
	same.WaitCondition(m.t, "Synced", "False", "give it spec.writeConnectionSecretToRef")

	origin.Patch(m.t, `{"spec": {"writeConnectionSecretToRef": {"name": "origin"}}}`)
	m.logsIn(same, "hush-first")
	m.logsIn(longer, "hush-first-of-origin")
	m.setSecret("source", "hush-second")
	m.logsIn(same, "hush-second")
	m.logsIn(longer, "hush-second-of-origin")

	m.restart(func() {
		longer.JSONPatch(m.t, `[{"op": "replace", "path": "/spec/references/0/format", "value": "%s/%s"}]`)
	})
	m.logsIn(longer, "hush-second/origin")
}

func aSchemaGetsItsOwner(m team) {
	schema := m.declare("Schema", "owned", "", "{field: owner, from: [{kind: Role, name: keeper, attribute: name}]}")
	m.ready("Role", "keeper", "", "forProvider: {name: keeper}")
	m.answers(schema, "select nspowner::regrole from pg_namespace where nspname = 'owned'", "keeper")

	// An import takes over no field that a reference fills.
	m.db.Query(m.t, "create schema inherited")
	taken := m.apply("Schema", "inherited", externalName+": postgres.inherited",
		"forProvider: {name: inherited}, references: [{field: owner, from: [{kind: Role, name: keeper}]}]")
	m.answers(taken, "select nspowner::regrole from pg_namespace where nspname = 'inherited'", "keeper")
	taken.WaitField(m.t, "spec.forProvider.owner", "")
}
