package postgres

import (
	"fmt"
	"iter"
	"slices"
	"syscall"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

func (m team) config() rig.Object {
	return m.Object(group+"/v1beta1", "ProviderConfig", m.name, "own")
}

func (m team) configure(spec string) {
	m.t.Helper()
	m.config().Patch(m.t, `{"spec": `+spec+`}`)
}

func aRejectedConfigurationIsReported(m team) {
	role := m.role("rejected", "")
	role.WaitReady(m.t)

	m.configure(`{"scheme": "carrier-pigeon"}`)
	m.provider.Reconcile(m.t, role)
	says := []string{"the plugin rejects its configuration", "scheme", "carrier-pigeon"}
	role.WaitCondition(m.t, "Synced", "False", says...)
	m.config().WaitCondition(m.t, "Plugin", "False", says...)

	m.configure(`{"scheme": null}`)
	role.WaitReady(m.t)
	m.config().WaitCondition(m.t, "Plugin", "True")
}

func anObservedRoleIsImported(m team) {
	m.db.Query(m.t, "create role watched connection limit 4")
	const manifest = "apiVersion: db.%s/v1alpha1\nkind: Role\n" +
		"metadata: {name: %s, namespace: %s, annotations: {crossplane.io/external-name: %[2]s}}\n" +
		"spec: {managementPolicies: [Observe], providerConfigRef: {kind: ProviderConfig, name: own}, forProvider: {}}"
	objects := m.Create(m.t, fmt.Sprintf(manifest, group, "watched", m.name)+"\n---\n"+fmt.Sprintf(manifest, group, "nobody", m.name))
	objects[0].WaitField(m.t, "status.atProvider.connectionLimit", "4")
	objects[1].WaitCondition(m.t, "Synced", "False", "does not exist")

	m.db.Query(m.t, "alter role watched connection limit 5")
	m.provider.Reconcile(m.t, objects[0])
	objects[0].WaitField(m.t, "status.atProvider.connectionLimit", "5")
	rig.Delete(m.t, objects...)
	m.becomes(objects[0], "rolconnlimit", "5")
}

// An edited external name picks another role if there is one, and never makes a second.
func anExternalNameIsEdited(m team) {
	m.db.Query(m.t, "create role other")
	role := m.role("first", "")
	role.WaitReady(m.t)

	role.Patch(m.t, `{"metadata": {"annotations": {"crossplane.io/external-name": "missing"}}}`)
	role.WaitField(m.t, "metadata.annotations[crossplane.io/external-name]", `"first"`)

	role.Patch(m.t, `{"metadata": {"annotations": {"crossplane.io/external-name": "other"}}, "spec": {"forProvider": {"name": "other"}}}`)
	role.WaitField(m.t, "status.atProvider.id", `"other"`)
	got := m.db.Query(m.t, "select rolname from pg_roles where rolname in ('first', 'missing', 'other') order by 1")
	if got != "first\nother" {
		m.t.Errorf("PostgreSQL has the roles %q", got)
	}
}

// faultsAreReported needs the provider to itself, to tell which process is the team's.
func faultsAreReported(m team) {
	others := m.provider.Children()
	role := m.role("patient", "")
	role.WaitReady(m.t)
	// own returns the one process that has started since it was last called.
	own := func() int {
		m.t.Helper()
		m.provider.Reconcile(m.t, role)
		m.provider.Reconcile(m.t, role)
		all := m.provider.Children()
		started := slices.DeleteFunc(slices.Clone(all), func(pid int) bool { return slices.Contains(others, pid) })
		if len(started) != 1 {
			m.t.Fatalf("the team has the processes %v", started)
		}
		others = all
		return started[0]
	}
	reported := func(says string, cause func()) {
		m.t.Helper()
		configs, roles := m.config().Watch(m.t), role.Watch(m.t)
		cause()
		for condition, versions := range map[string]iter.Seq[*unstructured.Unstructured]{"Plugin": configs, "Synced": roles} {
			seen := false
			for u := range versions {
				seen = rig.HasCondition(u, condition, "False", says) == nil
				if seen {
					break
				}
			}
			if !seen {
				m.t.Fatalf("the condition %s never said %q", condition, says)
			}
		}
		m.config().WaitCondition(m.t, "Plugin", "True")
		role.WaitReady(m.t)
	}
	// The lock keeps the plugin's read waiting.
	whileReading := func(signal syscall.Signal) {
		pid := own()
		waitBlocked, unlock := m.db.Lock(m.t, "pg_authid")
		defer unlock()
		role.Patch(m.t, fmt.Sprintf(`{"metadata": {"annotations": {"signal": "%d"}}}`, signal))
		waitBlocked()
		rig.Must(m.t, syscall.Kill(pid, signal))
	}

	reported("the plugin hung in ReadResource", func() { whileReading(syscall.SIGSTOP) })
	reported("the plugin crashed (signal: killed)", func() { whileReading(syscall.SIGKILL) })

	// The object has recovered in a process of its own, and then goes back to the team's.
	m.provider.Reconcile(m.t, role)
	m.provider.Reconcile(m.t, role)
	started := slices.DeleteFunc(m.provider.Children(), func(pid int) bool { return slices.Contains(others, pid) })
	if len(started) != 2 {
		m.t.Errorf("the crash has led to the processes %v", started)
	}

	// A provider that is killed takes its processes along.
	m.provider.KillAlone(m.t)
	rig.Eventually(m.t, func() error {
		if slices.ContainsFunc(started, rig.Runs) {
			return errors.New("the plugin has outlasted the provider")
		}
		return nil
	})
}
