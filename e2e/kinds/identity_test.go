package kinds

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
)

// each makes an object of each kind that has no id. They have the same names at the vendor.
func (m team) each() (objects []rig.Object) {
	for _, kind := range []string{"Crate", "Bin", "Pebble"} {
		name := fmt.Sprint(m.name, len(objects))
		objects = append(objects, m.ready(kind, name, "", "forProvider: {name: "+name+", note: first}"))
	}
	return objects
}

// liveOn wants each object to be the one that it was.
func (m team) liveOn(objects []rig.Object) {
	for _, o := range objects {
		m.rests(o, o.Name, "PUT")
		m.edit(o, `"note": "second"`)
		m.item(o, o.Name, "note", "second")
		o.WaitReady(m.t)
		o.Delete(m.t)
		if left := m.shelf.Named("item", o.Name); len(left) > 0 {
			m.t.Errorf("%s has left %q", o, left)
		}
	}
}

func kindsWithNoIDLive(m team) {
	objects := m.each()
	if crate, name := m.item(objects[0], objects[0].Name, "note", "first"), objects[0].ExternalName(m.t); name != crate {
		m.t.Errorf("the crate %s has the external name %q", crate, name)
	}
	objects[1].WaitField(m.t, "metadata.annotations["+externalName+"]", "")
	m.restart(func() {})
	m.liveOn(objects)
}

func aLostStateMakesNoSecondObject(m team) {
	objects := m.each()
	bare := m.ready("Bin", "bare", "", "forProvider: {name: bare}")
	other := m.ready("Bin", "other", "", "forProvider: {name: other}")
	serial := m.item(bare, "bare", "name", "bare")
	m.restart(func() {
		m.loseStates()
		bare.PatchStatus(m.t, `{"atProvider": null}`)
		other.PatchStatus(m.t, `{"atProvider": null}`)
	})
	m.liveOn(objects)

	bare.WaitCondition(m.t, "Synced", "False", "nothing says any more which it is", "restore the Secret", externalName)
	m.annotate(bare, externalName, `"`+serial+`"`)
	bare.WaitReady(m.t)
	m.rests(bare, "bare", "PUT")

	const pending, succeeded = "crossplane.io/external-create-pending", "crossplane.io/external-create-succeeded"
	other.WaitCondition(m.t, "Synced", "False", "remove the annotations "+pending+" and "+succeeded)
	m.annotate(other, pending, "null")
	m.annotate(other, succeeded, "null")
	m.becomes(other, func() string { return m.writes("other") }, "PUT PUT")
}

// A backup has neither status nor UIDs.
func anObjectWithNoNameIsRestored(m team) {
	const spec = "forProvider: {name: %s, note: first}"
	kept, namesake := m.ready("Pebble", "kept", "", fmt.Sprintf(spec, "kept")), m.ready("Pebble", "namesake", "", fmt.Sprintf(spec, "old"))
	m.restart(func() {
		annotations, _ := json.Marshal(kept.Get(m.t).GetAnnotations())
		for _, o := range []rig.Object{kept, namesake} {
			o.Patch(m.t, `{"metadata": {"finalizers": null}}`)
			o.Delete(m.t)
		}
		var states corev1.SecretList
		rig.Must(m.t, m.Client.List(m.t.Context(), &states, client.InNamespace(m.name)))
		for _, s := range states.Items {
			s.OwnerReferences, s.ManagedFields = nil, nil
			rig.Must(m.t, m.Client.Update(m.t.Context(), &s))
		}
		m.apply("Pebble", "kept", string(annotations[1:len(annotations)-1]), fmt.Sprintf(spec, "kept"))
		m.apply("Pebble", "namesake", "", fmt.Sprintf(spec, "new"))
	})

	kept.WaitReady(m.t)
	m.liveOn([]rig.Object{kept})
	if m.item(namesake, "new", "note", "first") == m.item(namesake, "old", "note", "first") {
		m.t.Error("a new object has taken its namesake's state")
	}
}

func importsWithNoID(m team) {
	var objects []rig.Object
	for i, c := range []struct{ kind, name string }{{"Crate", "F0"}, {"Bin", "F1"}, {"Bin", `'{"serial": "F2"}'`}} {
		name := fmt.Sprint("found", i)
		m.shelf.Seed("item", fmt.Sprintf(`{"id": "F%d", "name": %q, "note": "theirs"}`, i, name))
		o := m.apply(c.kind, name, externalName+": "+c.name, observed+"forProvider: {}")
		o.WaitField(m.t, "status.atProvider.note", `"theirs"`)
		objects = append(objects, o)
	}
	m.restart(func() {})

	for i, o := range objects {
		o.Patch(m.t, `{"spec": {"managementPolicies": ["*"], "forProvider": {"name": "`+o.Name+`", "note": "ours"}}}`)
		if id := m.item(o, o.Name, "note", "ours"); id != fmt.Sprint("F", i) {
			m.t.Errorf("%s is now %s", o, id)
		}
		o.Delete(m.t)
		if got := m.writes(o.Name); got != "PUT DELETE" {
			m.t.Errorf("%s has had %q", o, got)
		}
	}
}

func anImportThatFindsNothing(m team) {
	m.shelf.Seed("item", `{"id": "RIGHT", "name": "sought"}`)
	o := m.apply("Crate", "sought", "", observed+"forProvider: {}")
	o.WaitCondition(m.t, "Synced", "False", "there is no ID to look for", externalName)
	m.annotate(o, externalName, `"WRONG"`)
	o.WaitCondition(m.t, "Synced", "False", `the vendor has nothing with the ID "WRONG"`, externalName)
	m.annotate(o, externalName, `"malformed"`)
	o.WaitCondition(m.t, "Synced", "False", `cannot import the ID "malformed"`, "An ID has capitals", externalName)
	m.annotate(o, externalName, `"RIGHT"`)
	o.WaitReady(m.t)

	made := m.ready("Crate", "made", externalName+": MISSING", "forProvider: {name: made}")
	made.WaitWarning(m.t, `nothing with the ID "MISSING", so a new object is created`)

	m.shelf.Seed("item", `{"id": "TANK", "name": "theirs"}`)
	tank := m.apply("Tank", "theirs", externalName+": TANK", observed+"forProvider: {}")
	tank.WaitCondition(m.t, "Synced", "False", `cannot import the ID "TANK"`, "allow Update")
	tank = m.ready("Tank", "theirs", externalName+": TANK", "managementPolicies: [Observe, Update], forProvider: {name: theirs, "+pumps+"}")
	tank.Patch(m.t, `{"spec": {"managementPolicies": ["Observe"]}}`)
	m.restart(func() { m.shelf.Seed("item", `{"id": "TANK", "name": "theirs", "note": "new"}`) })
	tank.WaitField(m.t, "status.atProvider.note", `"new"`)
	m.rests(tank, "theirs", "")
}

func anIDIsAnArgument(m team) {
	if m.try("Sticker", "bare", "", "forProvider: {name: bare}") == nil {
		m.t.Error("a sticker needs no id")
	}
	crate := m.ready("Crate", "labelled", "", "forProvider: {name: labelled}")
	objects := map[string]rig.Object{
		"blue":                          m.ready("Sticker", "plain", "", "forProvider: {id: blue, name: plain, note: first}"),
		"gold":                          m.ready("Badge", "worn", externalName+": gold", "forProvider: {name: worn, note: first}"),
		pastFloat64:                     m.ready("Ticket", "large", "", "forProvider: {id: "+pastFloat64+", name: large, note: first}"),
		"of-" + crate.ExternalName(m.t): m.ready("Sticker", "label", "", "forProvider: {idRef: {name: labelled}, name: label, note: first}"),
	}
	m.shelf.Seed("item", `{"id": "7", "name": "seven", "note": "theirs"}`)
	taken := m.ready("Ticket", "seven", externalName+`: "7"`, "forProvider: {id: 7, name: seven}")
	taken.WaitField(m.t, "spec.forProvider.note", `"theirs"`)
	m.restart(func() {})

	for want, o := range objects {
		if id := m.item(o, o.Name, "note", "first"); id != want || o.ExternalName(m.t) != want {
			m.t.Errorf("%s is %s at the vendor, and has the external name %s; want %s", o, id, o.ExternalName(m.t), want)
		}
		m.liveOn([]rig.Object{o})
	}
}

func aNameThatEachReadChangesComesToRest(m team) {
	o := m.ready("Token", "minted", "", "forProvider: {name: minted}")
	m.restart(func() {})
	m.edit(o, `"name": "other"`)
	o.WaitCondition(m.t, "Synced", "False", "requires replacing")
	m.edit(o, `"name": "minted"`)
	o.WaitReady(m.t)
	const ample = 40 // The other cases have taken long enough for hundreds.
	if reads := len(m.shelf.Named("item", "minted")); reads > ample {
		m.t.Errorf("it has been read %d times", reads)
	}
}
