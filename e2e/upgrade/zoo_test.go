package upgrade

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pkg/errors"
	"k8s.io/client-go/util/cert"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	config = `prefix: zoo
module: example.com/any
plugin: {source: local/zoo}
resources:
  zoo_hut: {kind: Hut, shortGroup: far}
  zoo_shed: {kind: Shed, shortGroup: ""}
  zoo_moat: {kind: Moat, shortGroup: "", replace: true}
  zoo_pen:
    kind: Pen
    shortGroup: ""
    references:
      shed_id: {terraformName: zoo_shed}
`
	old, now = "v1alpha1", "v1alpha2"
	large    = "9007199254740993"
	lions    = `forProvider: {name: lions, size: "010", open: "true", zone: %s, tags: [a, a], legacy: x, ` +
		`gate: {width: 3}, shedIdRef: {name: %s}}`
)

type zoo struct {
	*world
	shelf *mock.Server
}

func TestEverySortOfBreak(t *testing.T) {
	t.Parallel()
	input := t.TempDir()
	release := func(version string) string { return filepath.Join(input, "terraform-provider-zoo_v"+version) }
	for _, version := range []string{"1.0.0", "2.0.0"} {
		rig.Must(t, os.Symlink(rig.Build(t, rig.Path("e2e", "upgrade"), "./plugin"), release(version)))
	}
	testmod.Write(t, input, "typedref.yaml", config)
	z := zoo{start(t, "zoo", "--plugin", release("1.0.0"), "--config", filepath.Join(input, "typedref.yaml")), mock.Shelf(t)}

	z.store()
	z.upgrade("upgrade", "VERSION=2.0.0", "PLUGIN="+release("2.0.0"))
	writes := len(z.shelf.Writes(""))
	z.run()
	z.readsInBothVersions()
	z.namesWhatDoesNotConvert()
	if after := z.shelf.Writes(""); len(after) != writes {
		t.Errorf("the upgrade alone has sent %v", after[writes:])
	}
	z.takesTheFixes()
	z.takesEditsInBothVersions()
	z.servesWithCrossplanesCertificate()
}

func (z zoo) store() {
	z.run()
	z.configure("address: '" + z.shelf.URL + "'")
	for _, o := range []rig.Object{
		z.apply(old, "Shed", "large", "forProvider: {name: '"+large+"'}"), z.apply(old, "Shed", "small", "forProvider: {name: '7'}"),
		z.apply(old, "Moat", "moat", "forProvider: {name: moat}"),
		z.apply(old, "Pen", "lions", fmt.Sprintf(lions, "north", "large")),
		z.apply(old, "Pen", "big", "forProvider: {name: big, size: big}", "--server-side=false"),
		z.apply(old, "Pen", "doomed", "forProvider: {name: doomed, size: big}"),
		z.apply(old, "Pen", "noted", "forProvider: {name: noted, note: mind}"),
		z.apply(old, "Pen", "keyed", "forProvider: {name: keyed, key: plain-text}"),
		z.apply(old, "Pen", "given", "forProvider: {name: given}, references: [{field: gate.width, from: [{kind: Shed, name: small}]}]"),
	} {
		o.WaitReady(z.t)
	}
	z.provider.WaitQuiet(z.t)
}

// upgrade does what the message says.
func (z zoo) upgrade(command ...string) {
	t := z.t
	files := func() map[string]string {
		all := testmod.Files(t, z.dir)
		maps.DeleteFunc(all, func(name, _ string) bool { return strings.HasPrefix(name, "bin/") })
		return all
	}
	before := files()
	_, err := z.make(command...)
	wantIn(t, fmt.Sprint(err), "zoo_hut: left the schema", "zoo_pen.size: was string, is number", "zoo_pen.gate.width: removed",
		"zoo_pen.key: turned sensitive", "for zoo_pen: version: v1alpha2", "TYPEDREF_ACCEPT=zoo_hut,zoo_pen")
	if diff := cmp.Diff(before, files()); diff != "" {
		t.Fatalf("the tree has changed:\n%s", diff)
	}

	z.edit("  zoo_hut: {kind: Hut, shortGroup: far}\n", "")
	z.edit("    references:\n      shed_id:", "    version: v1alpha2\n    renamed: {gate.width: gate.span, shed_id: home_id}\n"+
		"    references:\n      home_id:")
	notes, err := z.make(append(command, "TYPEDREF_ACCEPT=zoo_hut")...)
	rig.Must(t, err)
	t.Log(notes)
	wantIn(t, notes, "## local/zoo 2.0.0\n\n### Breaking changes\n\n- `Hut`: left the schema", "`Pen` is now `v1alpha2`",
		"`spec.forProvider.gate.width`: is now `spec.forProvider.gate.span`",
		"- `Pond`, for `zoo_pond`", "- `Shed` `spec.forProvider.roof`: added", "`spec.apiTokenSecretRef`: added")
}

func (z zoo) readsInBothVersions() {
	t, pen := z.t, z.object(now, "Pen", "lions")
	for field, want := range map[string]string{
		"size": "10", "open": "true", "zone": `["north"]`, "tags": `["a"]`, "gate": `[{"span":3}]`, "homeId": large, "homeIdRef.name": `"large"`,
	} {
		pen.WaitField(t, "spec.forProvider."+field, want)
	}
	pen.WaitEvent(t, "NotSent", `spec.forProvider.legacy: "x", from v1alpha1, is not sent`)
	z.provider.Reconcile(t, pen)
	pen.WaitReady(t)
	for field, want := range map[string]string{"size": `"010"`, "tags": `["a","a"]`, "legacy": `"x"`, "shedId": `"` + large + `"`} {
		z.object(old, "Pen", "lions").WaitField(t, "spec.forProvider."+field, want)
	}

	given := z.object(now, "Pen", "given")
	given.WaitField(t, "spec.references[0].field", `"gate[0].span"`)
	z.provider.Reconcile(t, given)
	given.WaitReady(t)

	// Its kind is replaced by default, and the new release has a default that needs it.
	z.object(old, "Moat", "moat").WaitCondition(t, "Synced", "False", "requires replacing")
}

func (z zoo) namesWhatDoesNotConvert() {
	t := z.t
	z.object(now, "Pen", "big").WaitCondition(t, "Synced", "False", `spec.forProvider.size: "big"`, "not a number",
		"set the field in v1alpha2")
	z.object(now, "Pen", "keyed").WaitCondition(t, "Synced", "False", "spec.forProvider.keySecretRef: its value")
	// The author has not stated this rename.
	z.object(now, "Pen", "noted").WaitCondition(t, "Synced", "False", "spec.forProvider.remark", `spec.forProvider.note: "mind"`)
	for _, version := range []string{old, now} {
		names, err := z.Kubectl("", "get", "pens."+version+"."+z.group, "--output=name")
		if err != nil || strings.Count(names, "\n") != 6 {
			t.Errorf("listing %s gives %q, %v", version, names, err)
		}
	}
	z.provider.WaitQuiet(t)
}

func (z zoo) takesTheFixes() {
	t := z.t
	z.object(now, "Pen", "big").Patch(t, `{"spec": {"forProvider": {"size": 20}}}`)
	z.vendorGets("big", "size", "20")
	z.object(old, "Pen", "big").WaitField(t, "spec.forProvider.size", `"20"`)

	z.Create(t, "{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: key}, stringData: {value: hush}}")
	keyed := z.object(now, "Pen", "keyed")
	keyed.Patch(t, `{"spec": {"forProvider": {"keySecretRef": {"name": "key", "key": "value"}}}}`)
	z.vendorGets("keyed", "key", "hush")
	if text := fmt.Sprint(keyed.Get(t)); strings.Contains(text, "plain-text") {
		t.Errorf("the key is still there: %s", text)
	}

	noted := z.apply(now, "Pen", "noted", "forProvider: {name: noted, remark: mind}")
	noted.Patch(t, `{"metadata": {"annotations": {"typedref.github.io/kept": null}}}`)
	noted.WaitReady(t)
	z.vendorGets("noted", "note", "mind")

	z.apply(old, "Pen", "unset", "forProvider: {name: unset, open: ajar}")
	unset := z.object(now, "Pen", "unset")
	unset.WaitCondition(t, "Synced", "False", "neither true nor false")
	unset.Patch(t, `{"metadata": {"annotations": {"typedref.github.io/kept": null}}}`)
	unset.WaitReady(t)

	z.object(now, "Pen", "doomed").Delete(t)
	if left := z.shelf.Object("item", "doomed"); left != "null" {
		t.Errorf("the vendor still has %s", left)
	}
}

func (z zoo) takesEditsInBothVersions() {
	t := z.t
	z.object(now, "Pen", "lions").JSONPatch(t, `[{"op": "add", "path": "/spec/forProvider/gate/0/color", "value": "red"}]`)
	z.vendorGets("lions", "gate", "[map[color:red span:3]]")

	// The old manifest is applied on, and its reference is still followed.
	z.apply(old, "Pen", "lions", fmt.Sprintf(lions, "south", "small"), "--force-conflicts")
	z.vendorGets("lions", "zone", "[south]")
	z.vendorGets("lions", "home_id", "7")
	z.vendorGets("lions", "gate", "[map[color:red span:3]]")

	z.apply(now, "Pen", "lions", "forProvider: {name: lions, size: 11, gate: [{span: 1}, {span: 2}], homeIdRef: {name: large}}",
		"--force-conflicts")
	z.vendorGets("lions", "gate", "[map[color: span:1] map[color: span:2]]")
	z.vendorGets("lions", "home_id", large)
	z.object(old, "Pen", "lions").Patch(t, `{"spec": {"forProvider": {"size": "12"}}}`)
	z.vendorGets("lions", "size", "12")
	z.vendorGets("lions", "gate", "[map[color: span:1] map[color: span:2]]")
}

func (z zoo) servesWithCrossplanesCertificate() {
	t, certs := z.t, z.t.TempDir()
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	rig.Must(t, err)
	testmod.Write(t, certs, "tls.crt", string(certPEM))
	testmod.Write(t, certs, "tls.key", string(keyPEM))
	_, err = z.Kubectl("", "patch", "crd", "pens."+z.group, "--type=merge", "--patch",
		`{"spec": {"conversion": {"webhook": {"clientConfig": {"caBundle": "`+base64.StdEncoding.EncodeToString(certPEM)+`"}}}}}`)
	rig.Must(t, err)

	z.runWith([]string{"TLS_SERVER_CERTS_DIR=" + certs}, "--webhook-host=127.0.0.1")
	rig.Eventually(t, func() error {
		_, err := z.Kubectl("", "patch", "pens."+old+"."+z.group, "lions", "--type=merge", `--patch={"spec": {"forProvider": {"size": "13"}}}`)
		return err
	})
	z.vendorGets("lions", "size", "13")
	z.provider.ShowsNoSecret(t)
}

func (z zoo) vendorGets(name, field, want string) {
	z.t.Helper()
	rig.Eventually(z.t, func() error {
		if got := z.shelf.Field("item", name, field); got != `"`+want+`"` {
			return errors.Errorf("the vendor's %s is %s, want %s; %v", field, got, want, z.object(now, "Pen", name).Get(z.t))
		}
		return nil
	})
}
