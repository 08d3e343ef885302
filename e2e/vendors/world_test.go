package vendors

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A world is a cluster, and a provider that never polls.
type world struct {
	*rig.Cluster

	t           *testing.T
	plugin      string
	dir, binary string
	provider    *rig.Provider
}

// generate makes a namespaced provider of a plugin's resources, given as YAML.
func generate(t *testing.T, plugin, resources string) *world {
	input := t.TempDir()
	testmod.Write(t, input, "typedref.yaml", fmt.Sprintf("prefix: %s\nmodule: example.com/any\nresources:\n%s", plugin, resources))
	dir := rig.New(t, plugin, "--plugin", rig.Plugin(t, plugin), "--config", filepath.Join(input, "typedref.yaml"))

	w := &world{Cluster: rig.Start(t), t: t, plugin: plugin, dir: dir, binary: rig.Build(t, dir, "./cmd/provider")}
	w.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	return w
}

// run takes the spec of the ClusterProviderConfig.
func (w *world) run(settings string) {
	w.provider = w.Run(w.t, w.binary, rig.WithPlugin(rig.Plugin(w.t, w.plugin)), "--debug", "--poll=24h")
	w.configure(settings)
}

func (w *world) configure(settings string) {
	w.Create(w.t, fmt.Sprintf("{apiVersion: %s.m.crossplane.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {%s}}",
		w.plugin, settings))
}

// apply takes the external name, which may be empty, and the inside of spec.
func (w *world) apply(kind, name, externalName, spec string) rig.Object {
	w.t.Helper()
	o := w.Object("test."+w.plugin+".m.crossplane.io/v1alpha1", kind, "default", name)
	annotations := ""
	if externalName != "" {
		annotations = fmt.Sprintf("crossplane.io/external-name: %q", externalName)
	}
	const manifest = "{apiVersion: %s, kind: %s, metadata: {namespace: default, name: %s, annotations: {%s}}, spec: {%s}}"
	rig.Must(w.t, w.ServerSideApply(w.t, fmt.Sprintf(manifest, o.APIVersion, kind, name, annotations, spec), true))
	return o
}

// secret waits for a key of a Secret.
func (w *world) secret(name, key string) (value string) {
	w.t.Helper()
	rig.Eventually(w.t, func() error {
		var s corev1.Secret
		err := w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: "default", Name: name}, &s)
		value = string(s.Data[key])
		if value == "" {
			return errors.Errorf("the Secret %s lacks %s (%v)", name, key, err)
		}
		return nil
	})
	return value
}

// becomes waits for the vendor to answer so.
func (w *world) becomes(o rig.Object, ask func() string, want string) {
	w.t.Helper()
	rig.Eventually(w.t, func() error {
		if got := ask(); got != want {
			return errors.Errorf("the vendor has %q, want %q; %s", got, want, o.Field(w.t, "status.conditions"))
		}
		return nil
	})
}

// A life is that of one kind at a real vendor, whose objects have a name and one value.
type life struct {
	kind string
	// forProvider takes a name and a value, and id a name.
	forProvider, id string
	// get returns "" for an object that is not there.
	get func(name string) string
	set func(name, value string)
	// shown is where status has the value.
	shown string
	// writes counts those that the vendor has had.
	writes func() int
}

func (w *world) live(l life) {
	t := w.t
	spec := func(name, value string) string {
		return "forProvider: {" + fmt.Sprintf(l.forProvider, name, value) + "}"
	}
	has := func(o rig.Object, value string) {
		t.Helper()
		w.becomes(o, func() string { return l.get(o.Name) }, value)
		o.WaitField(t, l.shown, `"`+value+`"`)
		o.WaitReady(t)
	}
	leavesAlone := func(o rig.Object, before int, when string) {
		t.Helper()
		w.provider.Reconcile(t, o)
		w.provider.Reconcile(t, o)
		o.WaitReady(t)
		if now := l.writes(); now != before || before == 0 {
			t.Errorf("%s, the vendor's %d writes became %d", when, before, now)
		}
	}

	made := w.apply(l.kind, "made", "", spec("made", "first"))
	has(made, "first")
	has(w.apply(l.kind, "made", "", spec("made", "second")), "second")

	l.set("made", "drifted")
	w.provider.Reconcile(t, made)
	has(made, "second")

	before := l.writes()
	w.provider.Restart(t)
	leavesAlone(made, before, "after a restart")

	l.set("found", "theirs")
	before, id := l.writes(), fmt.Sprintf(l.id, "found")
	found := w.apply(l.kind, "found", id, "managementPolicies: [Observe], forProvider: {}")
	has(found, "theirs")
	leavesAlone(found, before, "while it is observed")
	has(w.apply(l.kind, "found", id, spec("found", "ours")), "ours")

	rig.Delete(t, made, found)
	if left := l.get("made") + l.get("found"); left != "" {
		t.Errorf("the vendor still has %q", left)
	}
	w.provider.ShowsNoSecret(t)
}
