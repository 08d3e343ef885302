package postgres

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	group  = "postgresql.m.crossplane.io"
	module = "example.com/provider-postgresql"
	config = "prefix: postgresql\nmodule: " + module + `
resources:
  postgresql_role:
    kind: Role
    shortGroup: db
    references:
      roles: {terraformName: postgresql_role, attribute: name}
`
)

// scaffold runs a checkout's typedref new. The name fixes the path, to keep the build cache warm.
func scaffold(t testing.TB, checkout, name string, env []string) (dir string) {
	schema, dumped := rig.Schema(t, env, "hashicorp/postgresql")
	testmod.Write(t, dumped, "schema.json", string(schema))
	testmod.Write(t, dumped, "typedref.yaml", config)
	dir = rig.Path(".tools", "e2e", "modules", name)
	rig.Must(t, os.RemoveAll(dir))
	testmod.Run(t, dumped, rig.Build(t, checkout, "./cmd/typedref"),
		"new", "--schema", "schema.json", "--module", module, "--config", "typedref.yaml", "--out", dir, "--replace", checkout)
	return dir
}

type world struct {
	*rig.Cluster

	db       *rig.Postgres
	env      []string
	provider *rig.Provider
	metrics  string
}

// install starts a repository's provider, which never polls.
func (w *world) install(t testing.TB, dir string, flags ...string) {
	w.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	w.metrics = fmt.Sprint("127.0.0.1:", rig.FreePorts(t, 1)[0])
	w.provider = w.Run(t, rig.Build(t, dir, "./cmd/provider"), w.env, append(flags, "--poll=24h", "--metrics-bind-address="+w.metrics)...)
}

// A team is a namespace with its own ProviderConfig.
type team struct {
	*world

	t    testing.TB
	name string
}

func (w *world) team(t testing.TB, name string) team {
	m := team{w, t, name}
	m.apply("apiVersion: v1\nkind: Namespace\nmetadata: {name: %s}", name)
	m.secret("admin", w.db.Password)
	m.apply(`apiVersion: %s/v1beta1
kind: ProviderConfig
metadata: {name: own, namespace: %s}
spec: {host: 127.0.0.1, port: %d, sslmode: disable, username: postgres, passwordSecretRef: {name: admin, key: password}}`,
		group, name, w.db.Port)
	return m
}

func (m team) apply(format string, args ...any) {
	m.t.Helper()
	rig.Must(m.t, m.ServerSideApply(m.t, fmt.Sprintf(format, args...), false))
}

// secret has a user's name beside the password, as such Secrets often do.
func (m team) secret(name, password string) {
	m.t.Helper()
	m.apply("apiVersion: v1\nkind: Secret\nmetadata: {name: %s, namespace: %s}\nstringData: {username: postgres, password: %q}",
		name, m.name, password)
}

// role applies a Role that has the same name in PostgreSQL.
func (m team) role(name, forProvider string) rig.Object {
	m.t.Helper()
	return m.roleWith(name, "", forProvider)
}

func (m team) roleWith(name, annotations, forProvider string) rig.Object {
	m.t.Helper()
	m.apply(`apiVersion: db.%s/v1alpha1
kind: Role
metadata: {name: %s, namespace: %s, annotations: {%s}}
spec: {providerConfigRef: {kind: ProviderConfig, name: own}, forProvider: {name: %[2]s, %[5]s}}`,
		group, name, m.name, annotations, forProvider)
	return m.Object("db."+group+"/v1alpha1", "Role", m.name, name)
}

// becomes waits for some columns of a role.
func (m team) becomes(role rig.Object, columns, want string) {
	m.t.Helper()
	rig.Eventually(m.t, func() error {
		if got := m.db.Query(m.t, fmt.Sprintf("select %s from pg_roles r where rolname = '%s'", columns, role.Name)); got != want {
			return errors.Errorf("%s: %s is %q, want %q; %s", role, columns, got, want, role.Field(m.t, "status.conditions"))
		}
		return nil
	})
}

func (m team) logsIn(role rig.Object, password string) {
	m.t.Helper()
	rig.Eventually(m.t, func() error {
		return errors.Wrap(m.db.Login(role.Name, password), role.Field(m.t, "status.conditions"))
	})
	role.WaitReady(m.t)
}
