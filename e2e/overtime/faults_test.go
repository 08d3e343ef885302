package overtime

import (
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

const rightsOverPools = `
  - {apiGroups: [cloud.acme.crossplane.io, cloud.acme.m.crossplane.io], resources: [pools], verbs: [list, watch]}
  - {apiGroups: [cloud.acme.crossplane.io, cloud.acme.m.crossplane.io], resources: [things, things/status], verbs: ["*"]}
  - {apiGroups: [""], resources: [events], verbs: ["*"]}
`

// A right in the object's own namespace is not enough, since the informer lists them all.
const rightsInOneNamespace = `
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: pools, namespace: default}
rules: [{apiGroups: [cloud.acme.m.crossplane.io], resources: [pools], verbs: [list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pools, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pools}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: faulty}]
`

func (w *world) restartAPIServer(t testing.TB) {
	w.StopAPIServer()
	w.StartAPIServer(t)
}

func revokedRights(t *testing.T, b build) {
	w := &world{Cluster: rig.Start(t, "--authorization-mode=RBAC"), vendor: mock.Things(t)}
	w.InstallCRDs(t, b.crds)
	role := w.grant(t, "faulty", rightsOverPools)
	w.Create(t, rightsInOneNamespace)
	w.provider = w.RunAs(t, "faulty", b.binary, nil, w.flags()...)
	s := w.site(t, true)
	s.pools("a=7")
	s.sent(s.apply("early", "poolIdRef: {name: $a}"), "pool_id=7")

	role.JSONPatch(t, `[{"op":"replace","path":"/rules/0/verbs","value":["get"]}]`)
	w.restartAPIServer(t) // A watch that is open outlasts its right.
	s.recreate("a=9")
	late := s.apply("late", "poolIdRef: {name: $a}")
	late.WaitCondition(t, "Synced", "False", "spec.forProvider.poolId", "may not list pools", "in all namespaces")
	if got := late.Field(t, "status.conditions"); !strings.Contains(got, `"reason":"TargetUnreadable"`) {
		t.Errorf("the conditions are %s", got)
	}
	s.saysOnAPoll(s.object("Thing", "early"), "Unknown", "the field keeps 7, which cannot be checked")

	role.JSONPatch(t, `[{"op":"replace","path":"/rules/0/verbs","value":["list","watch"]}]`)
	s.saysOnAPoll(late, "True") // That is sooner than its back-off.
	s.sent(late, "pool_id=9")
	s.neverSent(late, `"pool_id":7`)
}

func anOutageAndARemovedCRD(t *testing.T, b build) {
	w := start(t, b)
	sites := []site{w.site(t, false), w.site(t, true)}
	for _, s := range sites {
		s.pools("a=7", "b=8")
		s.knowsPools()
		s.sent(s.apply("x", "poolIdsSelector: "+red+", poolIdRef: {name: $a}"), "pool_ids=[7,8]")
		s.ids(s.apply("first", ""), s.apply("second", ""))
	}

	// Only one scope has asked what refers to a Thing when the CRD goes, and it asks around an outage.
	sites[0].object("Thing", "first").StartDeleting(t)
	w.restartAPIServer(t)
	sites[0].object("Thing", "first").WaitGone(t)

	for _, group := range []string{"crossplane.io", "m.crossplane.io"} {
		w.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "pools.cloud.acme."+group).Delete(t)
	}
	for _, s := range sites {
		o := s.object("Thing", "x")
		s.saysOnAPoll(o, "False", "poolIds: the field keeps 7, 8")
		s.object("Thing", "second").Delete(t)
		s.wantWrites(o, 1)
	}
}
