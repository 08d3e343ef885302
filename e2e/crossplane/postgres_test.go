//go:build packaged

package crossplane

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	group = "postgresql.m.crossplane.io"

	roles, databases, grants = "roles." + group, "databases." + group, "grants." + group
	extensions               = "extensions." + group
)

// newProvider returns a repository whose package can be built.
func newProvider(t *testing.T, name, plugin string, args ...string) (dir string) {
	dir = rig.New(t, name, append(args, "--plugin", rig.Plugin(t, plugin))...)
	testmod.Write(t, dir, install.LicenceFile, "Only for this test.\n") // conda-forge puts none beside the binary.
	return dir
}

func TestCrossplaneInstallsComposesAndUpgrades(t *testing.T) {
	dir, inside := rig.Isolate(t, func() string {
		return newProvider(t, "crossplane", "postgresql", "--config", rig.Path("e2e", "crossplane", "testdata", "typedref.yaml"))
	}, functionHost)
	if !inside {
		return
	}
	w, db := start(t), rig.StartPostgres(t)

	provider, revision := w.install(t, dir, "v0.1.0", w.pushBase(t))
	w.Object("apps/v1", "Deployment", system, revision.Name).WaitField(t, "spec.replicas", "0") // No kind is active yet.
	w.activate(t, roles, databases, grants)
	first := w.runProvider(t, revision)
	provider.WaitCondition(t, "Installed", "True")
	provider.WaitCondition(t, "Healthy", "True")
	if _, err := w.Kubectl("", "auth", "can-i", "create", "pods", "--as", first.account); err == nil {
		t.Fatal("the provider may do anything, so its roles are not put to the test")
	}

	app := compose(t, w, db)
	const state = "select r.rolconnlimit, d.datdba = r.oid, has_database_privilege('public', d.oid, 'create'), " +
		"has_database_privilege('pg_monitor', d.oid, 'create') from pg_roles r, pg_database d where rolname = 'shop' and datname = 'shop'"
	becomes(t, db, state, "5|t|f|t")
	rig.Must(t, db.Login("shop", "hush-shop"))
	for _, kind := range w.waitKinds(t, first, roles, databases, grants) {
		t.Errorf("the provider watches %s, which is not active", kind)
	}

	// The next release has another kind, and a new version of one whose old version the Composition goes on writing.
	objects, changes := w.managed(t), db.Changes()
	const added = "  postgresql_extension: {kind: Extension, shortGroup: ''}\n"
	rig.Replace(t, filepath.Join(dir, "typedref.yaml"), "resources:\n", "resources:\n"+added)
	rig.Replace(t, filepath.Join(dir, "typedref.yaml"), "kind: Role", "version: v1alpha2, kind: Role")
	testmod.Run(t, dir, "make", "generate")
	_, next := w.install(t, dir, "v0.2.0", w.pushBase(t))
	w.Object("apps/v1", "Deployment", system, revision.Name).WaitGone(t)
	first.stop(t)
	second := w.runProvider(t, next)
	w.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", roles).WaitField(t, "status.storedVersions", `["v1alpha1","v1alpha2"]`)
	provider.WaitCondition(t, "Healthy", "True")
	waitRead(t, w, second, "postgresql_role", "postgresql_database", "postgresql_grant")
	if now := w.managed(t); now != objects || changes == 0 || db.Changes() != changes {
		t.Errorf("the upgrade made %d changes after %d, and of the objects\n%s\nthese:\n%s", db.Changes()-changes, changes, objects, now)
	}

	app.Patch(t, `{"spec": {"connections": 7}}`)
	becomes(t, db, state, "7|t|f|t")

	// A kind starts when it is activated, with no restart.
	w.activate(t, roles, databases, grants, extensions)
	w.Apply(t, "apiVersion: "+group+"/v1alpha1\nkind: Extension\nmetadata: {name: citext, namespace: default}\n"+
		"spec: {forProvider: {name: citext}}")
	becomes(t, db, "select extname from pg_extension where extname = 'citext'", "citext")

	app.Delete(t)
	becomes(t, db, "select rolname from pg_roles where rolname = 'shop' union select datname from pg_database where datname = 'shop'", "")
	for line := range strings.Lines(first.Output() + second.Output()) {
		if strings.Contains(line, "forbidden") || strings.Contains(line, "hush") || strings.Contains(line, "level=ERROR") {
			t.Errorf("the provider logs %s", line)
		}
	}
}

// compose returns a composite that is Ready.
func compose(t *testing.T, w *world, db *rig.Postgres) rig.Object {
	w.installFunction(t)
	w.Apply(t, fmt.Sprintf(`apiVersion: v1
kind: Secret
metadata: {name: passwords, namespace: default}
stringData: {admin: %q, shop: hush-shop}
---
apiVersion: %s/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  {host: 127.0.0.1, port: %d, sslmode: disable, username: postgres, passwordSecretRef: {namespace: default, name: passwords, key: admin}}
`, db.Password, group, db.Port))
	w.Apply(t, testmod.Read(t, "testdata", "composition.yaml"))[0].WaitCondition(t, "Established", "True")

	app := w.Apply(t, "apiVersion: example.com/v1\nkind: AppDatabase\nmetadata: {name: shop, namespace: default}\n"+
		"spec: {app: shop, connections: 5}")[0]
	app.WaitReady(t)
	return app
}

// waitKinds waits until a pod watches the active kinds, and returns those of its others that it has watched too.
func (w *world) waitKinds(t *testing.T, p pod, active ...string) []string {
	t.Helper()
	watched := slices.Sorted(maps.Keys(w.waitWatches(t, p, active...)))
	t.Logf("the provider watches %d kinds: %s", len(watched), watched)
	return slices.DeleteFunc(watched, func(kind string) bool {
		return slices.Contains(active, kind) || !strings.HasSuffix(kind, ".m.crossplane.io") || strings.Contains(kind, "providerconfig")
	})
}

// managed describes each object by what an upgrade must keep.
func (w *world) managed(t *testing.T) string {
	t.Helper()
	out, err := w.Kubectl("", "get", strings.Join([]string{roles, databases, grants}, ","), "--output",
		`jsonpath={range .items[*]}{.metadata.uid} {.metadata.annotations.crossplane\.io/external-name} {.spec} `+
			`{.status.conditions[?(@.type=="Ready")].status} {.status.conditions[?(@.type=="Synced")].status}{"\n"}{end}`)
	rig.Must(t, err)
	if strings.Count(out, "True True\n") != 3 {
		t.Errorf("want three objects that are Ready and Synced:\n%s", out)
	}
	return out
}

// waitRead waits until a pod has read an object of each type from the vendor, and has ended those reconciles.
func waitRead(t *testing.T, w *world, p pod, types ...string) {
	t.Helper()
	w.waitWatches(t, p, roles)
	rig.Eventually(t, func() error {
		served := rig.Metrics(t, providerMetrics)
		for _, name := range types {
			if served[`typedref_plugin_call_duration_seconds_count{call="ReadResource",result="success",type="`+name+`"}`] == 0 {
				return errors.Errorf("no %s has been read", name)
			}
		}
		for name, workers := range served {
			if strings.HasPrefix(name, "controller_runtime_active_workers") && workers > 0 {
				return errors.Errorf("%s is %v", name, workers)
			}
		}
		return nil
	})
}

func becomes(t *testing.T, db *rig.Postgres, query, want string) {
	t.Helper()
	rig.Eventually(t, func() error {
		if got := db.Query(t, query); got != want {
			return errors.Errorf("%s gives %q, want %q", query, got, want)
		}
		return nil
	})
}
