package kinds

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A world is a cluster, a provider that never polls, and its vendor.
type world struct {
	*rig.Cluster

	group          string
	binary, plugin string
	provider       *rig.Provider
	// One of these is the vendor.
	shelf *mock.Server
	db    *rig.Postgres
}

// rights are those that Crossplane gives a provider.
const rights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: provider}
rules:
- {apiGroups: [%[1]s, test.%[1]s], resources: ["*"], verbs: ["*"]}
- {apiGroups: ["", coordination.k8s.io], resources: [secrets, configmaps, events, leases], verbs: ["*"]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: provider}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: providers}]`

// start takes typedref.yaml without its first keys.
func start(t *testing.T, prefix, plugin, config string) *world {
	input := t.TempDir()
	testmod.Write(t, input, "typedref.yaml", fmt.Sprintf("prefix: %s\nmodule: example.com/any\n%s", prefix, config))
	dir := rig.New(t, "kinds-"+prefix, "--plugin", plugin, "--config", filepath.Join(input, "typedref.yaml"))

	w := &world{Cluster: rig.Start(t, "--authorization-mode=RBAC"), group: prefix + ".m.crossplane.io"}
	w.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	w.Create(t, fmt.Sprintf(rights, w.group))
	w.binary, w.plugin = rig.Build(t, dir, "./cmd/provider"), plugin
	w.run(t, "24h")
	return w
}

func (w *world) run(t *testing.T, poll string) {
	w.provider = w.RunAs(t, "providers", w.binary, rig.WithPlugin(w.plugin), "--debug", "--poll="+poll)
}

// A team is the namespace of one case.
type team struct {
	*world

	t    *testing.T
	name string
	// restart waits until every case that asks for one does, and then restarts the provider. It runs down meanwhile.
	restart func(down func())
}

// play runs cases side by side. Each may restart once.
func (w *world) play(t *testing.T, cases map[string]func(team)) {
	var running, waiting sync.WaitGroup
	killed, restarted := make(chan struct{}), make(chan struct{})
	var whileDown sync.WaitGroup
	for name, run := range cases {
		waiting.Add(1)
		arrived := sync.OnceFunc(waiting.Done)
		running.Go(func() {
			defer arrived()
			t.Run(name, func(t *testing.T) {
				w.Create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}")
				run(team{world: w, t: t, name: name, restart: func(down func()) {
					whileDown.Add(1)
					done := sync.OnceFunc(whileDown.Done)
					defer done()
					arrived()
					<-killed
					down()
					done()
					<-restarted
				}})
			})
		})
	}

	waiting.Wait()
	w.provider.Kill()
	close(killed)
	whileDown.Wait()
	w.provider.Restart(t)
	close(restarted)
	running.Wait()
	w.provider.ShowsNoSecret(t)
}

// try takes the insides of the annotations and of the spec.
func (m team) try(kind, name, annotations, spec string) error {
	const manifest = "{apiVersion: test.%s/v1alpha1, kind: %s, metadata: {namespace: %s, name: %s, annotations: {%s}}, spec: {%s}}"
	return m.ServerSideApply(m.t, fmt.Sprintf(manifest, m.group, kind, m.name, name, annotations, spec), true)
}

func (m team) apply(kind, name, annotations, spec string) rig.Object {
	m.t.Helper()
	rig.Must(m.t, m.try(kind, name, annotations, spec))
	return m.Object("test."+m.group+"/v1alpha1", kind, m.name, name)
}

func (m team) ready(kind, name, annotations, spec string) rig.Object {
	m.t.Helper()
	o := m.apply(kind, name, annotations, spec)
	o.WaitReady(m.t)
	return o
}

func (m team) edit(o rig.Object, forProvider string) {
	m.t.Helper()
	o.Patch(m.t, `{"spec": {"forProvider": {`+forProvider+`}}}`)
}

func (m team) annotate(o rig.Object, name, json string) {
	m.t.Helper()
	o.Patch(m.t, fmt.Sprintf(`{"metadata": {"annotations": {%q: %s}}}`, name, json))
}

func (m team) setSecret(name, value string) {
	m.t.Helper()
	const manifest = "{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s}, stringData: {value: %q}}"
	rig.Must(m.t, m.ServerSideApply(m.t, fmt.Sprintf(manifest, m.name, name, value), true))
}

// secrets returns those of the namespace by name, with any state unpacked.
func (m team) secrets() map[string]corev1.Secret {
	var list corev1.SecretList
	rig.Must(m.t, m.Client.List(m.t.Context(), &list, client.InNamespace(m.name)))
	all := map[string]corev1.Secret{}
	for _, s := range list.Items {
		if packed, err := gzip.NewReader(bytes.NewReader(s.Data["state.json.gz"])); err == nil {
			s.Data["state.json.gz"], err = io.ReadAll(packed)
			rig.Must(m.t, err)
		}
		all[s.Name] = s
	}
	return all
}

func (m team) loseStates() {
	states := client.MatchingFields{"type": "typedref.github.io/state"}
	rig.Must(m.t, m.Client.DeleteAllOf(m.t.Context(), &corev1.Secret{}, client.InNamespace(m.name), states))
}

// storesNowhere looks in every Secret but the one that a value comes from.
func (m team) storesNowhere(value, source string) {
	m.t.Helper()
	all := m.secrets()
	for name, s := range all {
		if name != source && strings.Contains(fmt.Sprintf("%s", s.Data), value) {
			m.t.Errorf("the Secret %s has %s", name, value)
		}
	}
	if len(all) < 2 {
		m.t.Error("there is no state to look in")
	}
}

// becomes waits for an answer of the vendor's.
func (m team) becomes(o rig.Object, ask func() string, want string) {
	m.t.Helper()
	rig.Eventually(m.t, func() error {
		if got := ask(); got != want {
			return errors.Errorf("got %q, want %q; %s", got, want, o.Field(m.t, "status.conditions"))
		}
		return nil
	})
}
