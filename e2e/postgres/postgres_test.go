package postgres

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/released"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const withPassword = "login: true, passwordSecretRef: {name: app, key: password}"

func TestNewSettlesTheRealPluginsSettings(t *testing.T) {
	written := testmod.Read(t, scaffold(t, rig.Path(), "postgres-new", rig.Terraform(t)), "typedref.yaml")
	for _, want := range []string{`clientcert.key:\s+sensitive: true`, `clientcert:\s+clusterOnly: true`, `sslrootcert:\s+clusterOnly: true`} {
		if !regexp.MustCompile(want).MatchString(written) {
			t.Errorf("want %s in:\n%s", want, written)
		}
	}
}

func TestPostgreSQL(t *testing.T) {
	w := &world{Cluster: rig.Start(t), db: rig.StartPostgres(t), env: rig.Terraform(t)}
	dir := scaffold(t, rig.Release(t, released.Last), "postgres", w.env)
	w.install(t, dir, "--debug")
	w.CollectGarbage(t)
	unrelated := w.unrelatedSecrets(t)

	old := w.team(t, "old")
	old.secret("app", "hush-old")
	kept := old.role("kept", withPassword+", createDatabase: true")
	old.logsIn(kept, "hush-old")
	w.provider.Reconcile(t, kept)
	spec, heapBefore := kept.Field(t, "spec"), w.heap(t)
	w.provider.Kill()

	rig.Go(t, dir, "mod", "edit", "-replace=github.com/typedref/typedref="+rig.Path())
	rig.Go(t, dir, "mod", "tidy")
	testmod.Run(t, dir, "make", "generate")
	w.env = rig.WithPlugin(followChangelog(t, dir))
	changes := w.db.Changes()
	w.install(t, dir, "--debug")
	for range 2 {
		w.provider.Reconcile(t, kept)
	}
	old.logsIn(kept, "hush-old")
	if now := kept.Field(t, "spec"); now != spec || changes == 0 || w.db.Changes() != changes {
		t.Errorf("the upgrade made %d changes after %d, and the spec %s of %s", w.db.Changes()-changes, changes, now, spec)
	}
	heap := w.heap(t)
	t.Logf("beside %d MB of other Secrets, the heap is %d MB, and was %d MB", unrelated/1e6, heap/1e6, heapBefore/1e6)
	if heap > unrelated || heapBefore < unrelated {
		t.Error("want the release to hold the other Secrets, and today's provider not to")
	}

	var cases sync.WaitGroup
	for name, run := range map[string]func(team){
		"drift": driftIsUndone, "imports": anImportIsFilledOnce, "errors": errorsAreReadable, "leaving": aNamespaceGoes,
		"waiting": aReferenceWaitsForTheVendor, "rejected": aRejectedConfigurationIsReported, "observed": anObservedRoleIsImported,
		"renamed": anExternalNameIsEdited,
	} {
		cases.Go(func() { t.Run(name, func(t *testing.T) { run(w.team(t, name)) }) })
	}
	cases.Wait()
	t.Run("down", func(t *testing.T) { changesWhileDownArrive(w.team(t, "down")) })
	t.Run("faults", func(t *testing.T) { faultsAreReported(w.team(t, "faults")) })
	w.provider.ShowsNoSecret(t)
	t.Run("flags", func(t *testing.T) { theTemplatesFlagsWork(t, w, dir) })
}

// followChangelog takes the step for a provider from the release's new, and returns the plugin that `make run` then gives it.
func followChangelog(t *testing.T, dir string) (plugin string) {
	changelog := testmod.Read(t, rig.Path(), "CHANGELOG.md")
	step := regexp.MustCompile("(?s)### If your provider is from `new`.*?```sh\n(.*?)```").FindStringSubmatch(changelog)
	testmod.Run(t, dir, "sh", "-ec", step[1])
	testmod.Go(t, dir, "tool", "typedref", "plugin", "--from", rig.Plugin(t, "postgresql")) // In place of a download.

	// e2e/crossplane runs those commands.
	const steps = "go tool typedref package --platforms \"\" --base \"\"\ngo tool typedref push --image \"a\"\n"
	if got := testmod.Run(t, dir, "make", "--no-print-directory", "--dry-run", "push", "IMAGE=a"); got != steps {
		t.Errorf("make push would run:\n%s", got)
	}

	// The first command of the target is kubectl.
	spy := t.TempDir()
	const script = "#!/bin/sh\necho \"plugin: $TERRAFORM_NATIVE_PROVIDER_PATH\"\n"
	rig.Must(t, os.WriteFile(filepath.Join(spy, "kubectl"), []byte(script), 0o700))
	out := testmod.Run(t, dir, "env", "PATH="+spy+":"+os.Getenv("PATH"), "make", "run", "ARGS=--help")
	return regexp.MustCompile(`(?m)^plugin: (.*)`).FindStringSubmatch(out)[1]
}

func driftIsUndone(m team) {
	m.secret("app", "hush$${x}ss")
	role := m.role("app.example.com", withPassword+", createDatabase: true")
	m.logsIn(role, "hush$${x}ss")

	const memberships = "(select count(*) from pg_auth_members where member = r.oid)"
	m.db.Query(m.t, `alter role "app.example.com" superuser; grant pg_monitor to "app.example.com"`)
	m.provider.Reconcile(m.t, role)
	m.becomes(role, "rolsuper, "+memberships, "f|0")

	m.role("app.example.com", withPassword)
	m.becomes(role, "rolcreatedb", "f")
	role.WaitField(m.t, "spec.forProvider", `{"login":true,"name":"app.example.com","passwordSecretRef":{"key":"password","name":"app"}}`)

	m.secret("app", "hush-next")
	m.logsIn(role, "hush-next")
}

func anImportIsFilledOnce(m team) {
	m.db.Query(m.t, "create role found createdb noinherit connection limit 0")
	role := m.roleWith("found", "crossplane.io/external-name: found", "")
	role.WaitField(m.t, "spec.forProvider.createDatabase", "true")
	role.WaitField(m.t, "spec.forProvider.inherit", "false") // Terraform's default is true.

	m.db.Query(m.t, "alter role found superuser")
	m.provider.Reconcile(m.t, role)
	m.becomes(role, "rolsuper, rolcreatedb, rolinherit, rolconnlimit", "f|t|f|0")
}

func errorsAreReadable(m team) {
	role := m.role("member", "roles: [postgresql_absent]")
	role.WaitCondition(m.t, "Synced", "False", `role "postgresql_absent" does not exist`)
	m.role("member", "roles: [pg_monitor]").WaitReady(m.t)
	m.provider.Reconcile(m.t, role)

	// The ProviderConfig's Secret wakes it.
	m.secret("admin", "hush-wrong")
	role.WaitCondition(m.t, "Synced", "False", "password authentication failed")
	m.secret("admin", m.db.Password)
	role.WaitReady(m.t)
}

func aNamespaceGoes(m team) {
	m.secret("app", "hush-leaving")
	role := m.role("tenant", withPassword)
	m.logsIn(role, "hush-leaving")
	m.Object("v1", "Namespace", "", m.name).Delete(m.t)
	if left := m.db.Query(m.t, "select rolname from pg_roles where rolname = 'tenant'"); left != "" {
		m.t.Error("the namespace is gone, and its role is not")
	}
}

func changesWhileDownArrive(m team) {
	m.secret("app", "hush-before")
	rotated, deleted := m.role("rotated", withPassword), m.role("deleted", "")
	m.logsIn(rotated, "hush-before")
	deleted.WaitReady(m.t)

	m.provider.Kill()
	m.secret("app", "hush-after")
	deleted.StartDeleting(m.t)
	m.provider.Restart(m.t)
	m.logsIn(rotated, "hush-after")
	deleted.WaitGone(m.t)
	if left := m.db.Query(m.t, "select rolname from pg_roles where rolname = 'deleted'"); left != "" {
		m.t.Error("the object is gone, and its role is not")
	}
}

// unrelatedSecrets creates some that nothing reads, and returns their size.
func (w *world) unrelatedSecrets(t *testing.T) (size int) {
	const count, each = 60, 1_000_000
	for i := range count {
		rig.Must(t, w.Client.Create(t.Context(), &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: fmt.Sprint("unrelated-", i)},
			StringData: map[string]string{"data": strings.Repeat("x", each)},
		}))
	}
	return count * each
}

// heap returns the bytes that the provider has allocated and not freed.
func (w *world) heap(t *testing.T) int {
	return int(rig.Metrics(t, w.metrics)["go_memstats_heap_alloc_bytes"])
}

// A role's name is in its spec before PostgreSQL has the role.
func aReferenceWaitsForTheVendor(m team) {
	m.role("readers", "passwordSecretRef: {name: late, key: password}")
	reader := m.role("reader", "rolesRefs: [{name: readers}]")
	reader.WaitCondition(m.t, "Synced", "False", "spec.forProvider.roles", "waits until its condition Ready is True")
	m.secret("late", "hush-late")
	m.becomes(reader, "pg_has_role(r.oid, 'readers', 'member')", "t")
}
