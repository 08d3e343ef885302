package kinds

import (
	"fmt"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

const postgres = `
plugin:
  source: hashicorp/postgresql
  fields:
    host: {connectionKey: endpoint}
    port: {connectionKey: port}
    password: {connectionKey: admin}
resources:
  postgresql_role:
    kind: Role
    shortGroup: test
    fields:
      name: {connectionKey: username}
      password: {connectionKey: password}
      search_path: {connectionKey: path}
      create_role: {lateInit: false}
      statement_timeout: {lateInit: true}
  postgresql_schema: {kind: Schema, shortGroup: test}
  postgresql_database: {kind: Database, shortGroup: test, lateInit: false}
  postgresql_grant_role: {kind: Membership, shortGroup: test, replace: true}
`

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	w := start(t, "postgresql", rig.Plugin(t, "postgresql"), postgres+postgresLookups)
	w.db = rig.StartPostgres(t)
	w.Create(t, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: admin}, stringData: {value: %q}}",
		w.db.Password))
	w.configure(t, "ClusterProviderConfig", "name: default", "passwordSecretRef: {namespace: default, name: admin, key: value}")

	w.play(t, map[string]func(team){
		"write-only": aWriteOnlyPasswordIsRotated, "keys": anApplicationGetsItsKeys, "events": eventsTellAnEditFromDrift,
		"dry-run": anObservedObjectSaysWhatWouldChange, "late": lateInitIsTheAuthorsChoice, "cascade": dropCascadeCountsLate,
		"grant": aKindIsReplacedByDefault, "tenant": aSelectorKeepsNamespacesOut,
		"secret": aSecretGoesFromOneRoleToAnother, "owned": aSchemaGetsItsOwner, "lookup": tablesAreLookedUp,
	})
}

func (w *world) configure(t *testing.T, kind, metadata, more string) {
	const manifest = "{apiVersion: %s/v1beta1, kind: %s, metadata: {%s}, " +
		"spec: {host: 127.0.0.1, port: %d, sslmode: disable, username: postgres, %s}}"
	rig.Must(t, w.ServerSideApply(t, fmt.Sprintf(manifest, w.group, kind, metadata, w.db.Port, more), true))
}

func (m team) answers(o rig.Object, sql, want string) {
	m.t.Helper()
	m.becomes(o, func() string { return m.db.Query(m.t, sql) }, want)
}

func (m team) logsIn(role rig.Object, password string) {
	m.t.Helper()
	rig.Eventually(m.t, func() error {
		return errors.Wrap(m.db.Login(role.Name, password), role.Field(m.t, "status.conditions"))
	})
}

func aWriteOnlyPasswordIsRotated(m team) {
	m.setSecret("source", "hush-1")
	role := m.ready("Role", "rotated", "", "writeConnectionSecretToRef: {name: out}, "+
		"forProvider: {name: rotated, login: true, passwordWoSecretRef: {name: source, key: value}}")
	m.logsIn(role, "hush-1")
	m.setSecret("source", "hush-2")
	m.logsIn(role, "hush-2")
	role.WaitEvent(m.t, "AppliedEdit", "Changed spec.forProvider.passwordWoSecretRef (not shown)")

	// An import gets its password once.
	m.db.Query(m.t, "create role taken login password 'theirs'")
	taken := m.ready("Role", "taken", externalName+": taken", "forProvider: {name: taken, passwordWoSecretRef: {name: source, key: value}}")
	m.logsIn(taken, "hush-2")

	m.restart(func() { m.setSecret("source", "hush-3") })
	m.logsIn(role, "hush-3")
	m.logsIn(taken, "hush-3")
	m.storesNowhere("hush", "source")
}

func anApplicationGetsItsKeys(m team) {
	m.setSecret("source", "hush-app")
	role := m.ready("Role", "app", "", "writeConnectionSecretToRef: {name: out}, "+
		"forProvider: {name: app, login: true, searchPath: [a, b], passwordSecretRef: {name: source, key: value}}")
	keys := func() string { return fmt.Sprintf("%s", m.secrets()["out"].Data) }
	rest := fmt.Sprintf(`attribute.password:hush-app endpoint:127.0.0.1 password:hush-app path:["a","b"] port:%d username:app]`, m.db.Port)
	m.becomes(role, keys, "map["+rest)
	m.logsIn(role, "hush-app")
	role.WaitWarning(m.t, "lacks admin", "use a ProviderConfig in this namespace")

	m.setSecret("admin", m.db.Password)
	m.configure(m.t, "ProviderConfig", "name: own, namespace: "+m.name, "passwordSecretRef: {name: admin, key: value}")
	role.Patch(m.t, `{"spec": {"providerConfigRef": {"kind": "ProviderConfig", "name": "own"}}}`)
	m.becomes(role, keys, "map[admin:"+m.db.Password+" "+rest)
}

func eventsTellAnEditFromDrift(m team) {
	m.setSecret("source", "hush-1")
	role := m.ready("Role", "watched", "", "forProvider: {name: watched, connectionLimit: 1, passwordSecretRef: {name: source, key: value}}")
	m.edit(role, `"connectionLimit": 2`)
	role.WaitEvent(m.t, "AppliedEdit", "Changed spec.forProvider.connectionLimit from 1 to 2, after an edit")

	m.db.Query(m.t, "alter role watched connection limit 9")
	m.provider.Reconcile(m.t, role)
	role.WaitEvent(m.t, "UndidDrift", "Changed back spec.forProvider.connectionLimit from 9 to 2, after a change at the vendor")

	m.restart(func() {
		m.db.Query(m.t, "alter role watched createdb")
		m.edit(role, `"connectionLimit": 3`)
		m.setSecret("source", "hush-2")
	})
	role.WaitEvent(m.t, "AppliedEdit",
		"Changed spec.forProvider.connectionLimit from 2 to 3; spec.forProvider.passwordSecretRef (not shown), after an edit")
	role.WaitEvent(m.t, "UndidDrift", "Changed back spec.forProvider.createDatabase from true to its default, after")
}

func anObservedObjectSaysWhatWouldChange(m team) {
	m.db.Query(m.t, "create role theirs createdb noinherit connection limit 4")
	role := m.ready("Role", "theirs", externalName+": theirs", observed+"forProvider: {}")
	role.WaitCondition(m.t, "Converged", "True")

	m.edit(role, `"name": "theirs", "connectionLimit": 5`)
	const change = "spec.forProvider.connectionLimit from 4 to 5"
	role.WaitCondition(m.t, "Converged", "False", `an update would change `+change)
	m.edit(role, `"connectionLimit": -9`)
	role.WaitCondition(m.t, "Converged", "Unknown", "spec.forProvider.connectionLimit: ")
	role.WaitReady(m.t)

	// The takeover does just what was said.
	role.Patch(m.t, `{"spec": {"managementPolicies": ["*"], "forProvider": {"connectionLimit": 5}}}`)
	m.answers(role, "select rolconnlimit, rolcreatedb, rolinherit from pg_roles where rolname = 'theirs'", "5|t|f")
	role.WaitEvent(m.t, "Updated", "Changed "+change)
	role.WaitCondition(m.t, "Converged", "True")

	role.Patch(m.t, `{"spec": {"managementPolicies": ["Observe", "Create", "Delete"], "forProvider": {"connectionLimit": 6}}}`)
	role.WaitCondition(m.t, "Converged", "False", "from 5 to 6")

	m.db.Query(m.t, "create database theirs encoding 'UTF8' template template0")
	database := m.ready("Database", "theirs", externalName+": theirs", observed+"forProvider: {name: theirs, encoding: LATIN1}")
	database.WaitCondition(m.t, "Converged", "False",
		`spec.forProvider.encoding is "LATIN1" where the vendor has "UTF8"`, "needs a replacement")
	m.answers(role, "select rolconnlimit from pg_roles where rolname = 'theirs'", "5")
}

func lateInitIsTheAuthorsChoice(m team) {
	m.db.Query(m.t, "create role late createdb createrole")
	role := m.ready("Role", "late", externalName+": late", observed+"forProvider: {name: late}")
	role.WaitCondition(m.t, "Converged", "False", "an update would change spec.forProvider.createRole from true to its default")
	role.Patch(m.t, `{"spec": {"managementPolicies": ["*"]}}`)
	m.answers(role, "select rolcreatedb, rolcreaterole from pg_roles where rolname = 'late'", "t|f")

	m.db.Query(m.t, "alter role late set statement_timeout = 700; alter role late replication")
	m.provider.Reconcile(m.t, role)
	role.WaitField(m.t, "spec.forProvider.statementTimeout", "700")
	m.answers(role, "select rolreplication from pg_roles where rolname = 'late'", "f")

	m.db.Query(m.t, "create database late connection limit 3")
	database := m.ready("Database", "late", externalName+": late", "forProvider: {name: late}")
	m.answers(database, "select datconnlimit from pg_database where datname = 'late'", "-1")
	database.WaitField(m.t, "spec.forProvider", `{"name":"late"}`)
}

func dropCascadeCountsLate(m team) {
	schema := m.ready("Schema", "full", "", "forProvider: {name: filled}")
	m.db.Query(m.t, "create table filled.rows (n int)")
	schema.StartDeleting(m.t)
	schema.WaitCondition(m.t, "Synced", "False", "other objects depend on it")
	m.edit(schema, `"dropCascade": true`)
	schema.WaitGone(m.t)
	if left := m.db.Query(m.t, "select nspname from pg_namespace where nspname = 'filled'"); left != "" {
		m.t.Errorf("the schema %s is still there", left)
	}
}

func aKindIsReplacedByDefault(m team) {
	const groups = "select roleid::regrole from pg_auth_members where member = 'member'::regrole"
	m.db.Query(m.t, "create role member; create role red; create role blue")
	o := m.ready("Membership", "member", "", "forProvider: {role: member, grantRole: red}")
	m.edit(o, `"grantRole": "blue"`)
	m.answers(o, groups, "blue")
	o.WaitReady(m.t)

	o.Patch(m.t, `{"metadata": {"annotations": {"`+replace+`": "false"}}, "spec": {"forProvider": {"grantRole": "red"}}}`)
	o.WaitCondition(m.t, "Synced", "False", "requires replacing")
	m.answers(o, groups, "blue")

	// With no state, as after an upgrade from the CLI, it is not known to have agreed with its spec.
	m.restart(func() {
		m.loseStates()
		o.Patch(m.t, `{"metadata": {"annotations": {"`+replace+`": null}}, "spec": {"forProvider": {"withAdminOption": true}}}`)
	})
	o.WaitCondition(m.t, "Synced", "False", "withAdminOption", "requires replacing")
	m.answers(o, groups, "blue")
	m.annotate(o, replace, `"true"`)
	m.answers(o, groups, "red")
}

func aSelectorKeepsNamespacesOut(m team) {
	selects := func(selector string) {
		m.configure(m.t, "ClusterProviderConfig", "name: guarded",
			"passwordSecretRef: {namespace: default, name: admin, key: value}, namespaceSelector: "+selector)
	}
	selects("{matchLabels: {kubernetes.io/metadata.name: other}}")
	role := m.apply("Role", "tenant", "", "providerConfigRef: {kind: ClusterProviderConfig, name: guarded}, forProvider: {name: tenant}")
	refused := func(parts ...string) {
		m.t.Helper()
		m.provider.Reconcile(m.t, role)
		role.WaitCondition(m.t, "Synced", "False", parts...)
		m.answers(role, "select count(*) from pg_roles where rolname = 'tenant'", "0")
	}
	refused("does not serve the namespace tenant")
	selects("{matchExpressions: [{key: tier, operator: Near}]}")
	refused("namespaceSelector", "is wrong")
	selects("{matchExpressions: [{key: tier, operator: NotIn, values: [free]}]}")
	refused("cannot be read", "get on namespaces")

	namespace := m.Object("v1", "Namespace", "", m.name)
	namespace.Patch(m.t, `{"metadata": {"labels": {"tier": "free"}}}`)
	m.Object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "provider").JSONPatch(m.t,
		`[{"op": "add", "path": "/rules/-", "value": {"apiGroups": [""], "resources": ["namespaces"], "verbs": ["get"]}}]`)
	refused("does not serve the namespace tenant")
	namespace.Patch(m.t, `{"metadata": {"labels": {"tier": "paid"}}}`)
	m.provider.Reconcile(m.t, role)
	role.WaitReady(m.t)
}
