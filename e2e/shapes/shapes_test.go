package shapes

import (
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

const (
	odd  = "9007199254740993" // 2^53+1
	even = "9007199254740992" // what a float64 makes of it

	// Each secret has "hush" or starts with 9007199254741, and nothing else does.
	secrets = `
apiVersion: v1
kind: Secret
metadata: {name: values, namespace: default}
stringData:
  pin: "9007199254741111\n"
  token: "9007199254741333"
  enabled: "true"
  phrase: hush-phrase
  codes: "[9007199254741555, 2]"
  blob: '{"hush-key": ["hush-text", 9007199254741777]}'
  encryption: '[{"key": "hush-key"}, {"rounds": 9007199254741999}]'
  text: hush-not-json
---
apiVersion: v1
kind: Secret
metadata: {name: settings, namespace: default}
stringData: {user: hush-user, a.b: hush-dot}
`
)

// A sample is one object of a kind, and what the vendor and the status must have.
type sample struct {
	forProvider        string
	vendor, atProvider map[string]string
	// published is what the connection Secret must have.
	published map[string]string
	// edit is part of forProvider, and edited what it does at the vendor.
	edit   string
	edited map[string]string
}

func samples() map[string]sample {
	return map[string]sample{
		"Probe": {
			forProvider: `pinSecretRef: @pin , phraseSecretRef: @phrase , options: {note: a, tokenIdSecretRef: @token , enabledSecretRef: @enabled },
				webhook: [{url: first}, {url: second, settingsSecretRef: @@settings }], address1: one, address1Field: other, ratio: 1.0e+16,
				seats: [` + odd + `, ` + even + `], widget: [{title: a, chart: [{monitor_id: ` + odd + `}]}, {title: b}]`,
			vendor: map[string]string{
				"pin": "9007199254741111", "phrase": `"hush-phrase"`, "options": `[{"enabled":true,"note":"a","token_id":9007199254741333}]`,
				"webhook":  `[{"settings":{},"url":"first"},{"settings":{"a.b":"hush-dot","user":"hush-user"},"url":"second"}]`,
				"address1": `"one"`, "address_1": `"other"`, "ratio": "10000000000000000",
				"widget": `[{"chart":[{"live":false,"monitor_id":` + odd + `}],"title":"a"},{"chart":[],"title":"b"}]`,
			},
			atProvider: map[string]string{"widget[0].chart[0].monitor_id": odd, "address1Field": `"other"`, "banner[0].shown": "3"},
			published: map[string]string{
				"attribute.serial": "9007199254740555", "attribute.pin": "9007199254741111", "attribute.options.0.token_id": "9007199254741333",
			},
			edit:   `{"widget": [{"chart": [{"monitor_id": ` + even + `}]}]}`,
			edited: map[string]string{"widget": `[{"chart":[{"live":false,"monitor_id":` + even + `}],"title":""}]`},
		},
		"Gadget": {
			forProvider: `pinSecretRef: @pin , codesSecretRef: @codes , blobSecretRef: @blob , encryptionSecretRef: @encryption , quota: ` +
				odd + `, ratio: 1.0e+16,
				anything: {mixed: [a, ` + odd + `, true], value: 1, type: string}, pairs: [[a, ` +
				odd + `]], holder: {pair: [b, 0]}, layout: {cells: [{row: ` + odd + `}]}`,
			vendor: map[string]string{
				"pin": "9007199254741111", "codes": "[9007199254741555,2]", "blob": `{"hush-key":["hush-text",9007199254741777]}`,
				"encryption": `[{"key":"hush-key","rounds":null},{"key":null,"rounds":9007199254741999}]`, "quota": odd, "ratio": "10000000000000000",
				"anything": `{"mixed":["a",` + odd + `,true],"type":"string","value":1}`, "pairs": `[["a",` + odd + `]]`, "holder": `{"pair":["b",0]}`,
				"layout": `{"cells":[{"row":` + odd + `,"tag":null}],"title":null}`,
			},
			atProvider: map[string]string{
				"pairs": `[["a",` + odd + `]]`, "anything.mixed": `["a",` + odd + `,true]`, "layout": `{"cells":[{"row":` + odd + `}]}`, "quota": odd,
			},
			published: map[string]string{
				"attribute.codes": "[9007199254741555,2]", "attribute.blob": `{"hush-key":["hush-text",9007199254741777]}`,
			},
			edit:   `{"pairs": [["c", ` + even + `]], "anything": {"mixed": ["b"]}}`,
			edited: map[string]string{"pairs": `[["c",` + even + `]]`, "anything": `{"mixed":["b"],"type":"string","value":1}`},
		},
	}
}

func TestEveryShapeArrivesAndSettles(t *testing.T) {
	dir, env := build(t, "shapes", false)
	everyShapeArrives(t, dir, env, "Diff detected", "quotes the configuration is hidden")
}

func TestEveryShapeArrivesDirectly(t *testing.T) {
	dir, env := build(t, "shapes-direct", true)
	t.Run("shapes", func(t *testing.T) { everyShapeArrives(t, dir, env, "Diff detected") })
	t.Run("lookup", func(t *testing.T) { aLookupFromGoIsRead(t, dir, env) })
}

// everyShapeArrives takes what the provider must have said, where a secret could have shown.
func everyShapeArrives(t *testing.T, dir string, env []string, said ...string) {
	c, vendor := rig.Start(t), mock.Things(t)
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	c.Create(t, secrets)
	provider := c.Run(t, rig.Build(t, dir, "./cmd/provider"), env, "-endpoint="+vendor.URL, "-poll=1h", "-max-reconcile-rate=50", "-v=1")

	var mu sync.Mutex
	objects := map[string]rig.Object{}
	each := func(stage string, play func(s site, kind, name string, is sample)) {
		var wg sync.WaitGroup
		for path, s := range map[string]site{
			"binary":    {Cluster: c, vendor: vendor, apiVersion: "cloud.acme.crossplane.io/v1alpha1"},
			"inprocess": {Cluster: c, vendor: vendor, apiVersion: "cloud.acme.m.crossplane.io/v1alpha1", namespace: "default"},
		} {
			for kind, is := range samples() {
				name, s := path+"-"+strings.ToLower(kind), s
				wg.Go(func() { t.Run(stage+"/"+name, func(t *testing.T) { s.t = t; play(s, kind, name, is) }) })
			}
		}
		wg.Wait()
		if t.Failed() {
			t.FailNow()
		}
	}
	settles := func(s site, name string, writes int) {
		o := objects[name]
		provider.Reconcile(s.t, o)
		provider.Reconcile(s.t, o)
		o.WaitCondition(s.t, "Ready", "True")
		if got := vendor.Writes(`"name":"` + name + `"`); len(got) != writes {
			s.t.Errorf("want %d writes, got %v", writes, got)
		}
	}

	each("create", func(s site, kind, name string, is sample) {
		o := s.create(kind, name, is.forProvider)
		mu.Lock()
		objects[name] = o
		mu.Unlock()
		s.wantAtVendor(o, is.vendor)
		for path, want := range is.atProvider {
			o.WaitField(s.t, "status.atProvider."+path, want)
		}
		if kind == "Probe" {
			// Late initialization takes the vendor's block, but not what only the vendor sets.
			o.WaitField(s.t, "spec.forProvider.banner", `[{"text":"welcome"}]`)
			if got := vendor.Set("thing", o.ExternalName(s.t), "seats"); got != "["+even+","+odd+"]" {
				s.t.Errorf("the vendor's seats are %s", got)
			}
		}
		rig.Eventually(s.t, func() error {
			var secret corev1.Secret
			err := c.Client.Get(s.t.Context(), client.ObjectKey{Namespace: "default", Name: name}, &secret)
			for key, want := range is.published {
				if got := string(secret.Data[key]); got != want {
					return errors.Errorf("the connection Secret's %s is %q, want %q (%v)", key, got, want, err)
				}
			}
			return nil
		})
	})
	each("references", func(s site, kind, name string, _ sample) {
		is := filledSamples()[kind]
		o := s.Create(s.t, s.filledManifest(kind, name, is))[0]
		mu.Lock()
		objects[name+"-filled"] = o
		mu.Unlock()
		s.wantAtVendor(o, is.vendor)
	})
	bothSettle := func(s site, _, name string, _ sample) {
		settles(s, name, 1)
		settles(s, name+"-filled", 1)
	}
	each("settle", bothSettle)
	log := provider.Output()
	provider.Restart(t)
	each("restart", bothSettle)
	each("edit", func(s site, _, name string, is sample) {
		objects[name].ApplySpec(s.t, `{"forProvider": `+is.edit+`}`)
		maps.Copy(is.vendor, is.edited)
		s.wantAtVendor(objects[name], is.vendor)
	})
	each("mistakes", mistakes)
	each("a list for a value", func(s site, kind, name string, _ sample) {
		if kind == "Probe" {
			is := filled{forProvider: "query: q", references: map[string]string{"phrase": "[{GADGET, attribute: codes}]"}}
			o := s.Create(s.t, s.filledManifest(kind, name+"-list", is))[0]
			o.WaitCondition(s.t, "Synced", "False", "phraseSecretRef", "is not a string, a number or a bool")
		}
	})
	each("initProvider", func(s site, kind, name string, _ sample) {
		if kind == "Probe" {
			manifest := s.manifest(kind, name+"-init",
				"webhook: [{url: a}]}, initProvider: {pinSecretRef: @pin , webhook: [{settingsSecretRef: @@settings }]")
			s.wantAtVendor(s.Create(s.t, manifest)[0],
				map[string]string{"pin": "9007199254741111", "webhook": `[{"settings":{"a.b":"hush-dot","user":"hush-user"},"url":"a"}]`})
		}
	})
	retyped := objects["inprocess-gadget"]
	retyped.Patch(t, `{"spec": {"forProvider": {"blobSecretRef": {"key": "pin"}}}}`)
	retyped.WaitCondition(t, "Synced", "False", "blob: a dynamic value has another type than at the vendor")
	retyped.Patch(t, `{"spec": {"forProvider": {"blobSecretRef": {"key": "blob"}}}}`)
	retyped.WaitCondition(t, "Synced", "True")

	visible := log + provider.Output()
	for _, what := range []string{
		"events",
		"probes.cloud.acme.crossplane.io,gadgets.cloud.acme.crossplane.io,probes.cloud.acme.m.crossplane.io,gadgets.cloud.acme.m.crossplane.io",
	} {
		out, err := c.Kubectl("", "get", what, "--all-namespaces", "--output=json")
		rig.Must(t, err)
		visible += out
	}
	for _, covered := range append(said, "the vendor says no") {
		if !strings.Contains(visible, covered) {
			t.Errorf("nothing says %q, so the search for secrets proves too little", covered)
		}
	}
	for line := range strings.Lines(visible) {
		for _, secret := range []string{"hush", "9007199254741", "9007199254740555"} {
			if i := strings.Index(line, secret); i >= 0 {
				t.Errorf("a secret shows in: %.100s … %s", line, line[max(i-200, 0):min(i+100, len(line))])
			}
		}
	}

	// A Secret that has gone must not hold up a deletion.
	_, err := c.Kubectl("", "delete", "secret", "values", "settings")
	rig.Must(t, err)
	each("delete", func(s site, _, name string, _ sample) {
		objects[name+"-filled"].Delete(s.t)
		id := objects[name].ExternalName(s.t)
		objects[name].Delete(s.t)
		if got := vendor.Field("thing", id, "name"); strings.Contains(got, name) {
			s.t.Errorf("the vendor still has %s", got)
		}
	})
}

// mistakes wants an error with a fix for each, and then follows the last fix.
func mistakes(s site, kind, name string, _ sample) {
	cases := map[string][]string{
		"pinSecretRef: @text":    {"spec.forProvider.pinSecretRef", `the key "text" of the Secret default/values does not hold JSON`},
		"pinSecretRef: @enabled": {"pinSecretRef", "number", "without quotes"},
		"pinSecretRef: @none":    {"pinSecretRef", `has no key "none"`},
	}
	base, wrong, fix := "", "widget: [{titel: a}]", `{"widget": [{"title": "a"}]}`
	fixed := map[string]string{"widget": `[{"chart":[],"title":"a"}]`}
	cases[wrong] = []string{`widget[0]: "titel" is not the name of one of its fields: did you mean "title"?`}
	if kind == "Gadget" {
		delete(cases, wrong)
		base, wrong, fix, fixed = "anything: 1, ", "pairs: [[1, 2]]", `{"pairs": [["1", 2]]}`, map[string]string{"pairs": `[["1",2]]`}
		cases[wrong] = []string{"pairs[0][0]: 1 is not a string: put it in quotes"}
	}
	n := 0
	for forProvider, says := range cases {
		n++
		o := s.create(kind, name+"-"+strings.Repeat("x", n), base+forProvider+" ")
		o.WaitCondition(s.t, "Synced", "False", says...)
		if forProvider == wrong {
			o.Patch(s.t, `{"spec": {"forProvider": `+fix+`}}`)
			s.wantAtVendor(o, fixed)
		}
	}
	refused := s.create(kind, name+"-refused", base+"query: refuse, pinSecretRef: @pin ")
	rig.Eventually(s.t, func() error { // The paths differ in which condition says it.
		if conditions := refused.Field(s.t, "status.conditions"); !strings.Contains(conditions, "the vendor says no") {
			return errors.New(conditions)
		}
		return nil
	})
	refused.Patch(s.t, `{"metadata": {"annotations": {"crossplane.io/paused": "true"}}}`)
}
