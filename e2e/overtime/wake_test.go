package overtime

import (
	"slices"
	"testing"
	"time"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

// With a poll of an hour, only a watch brings a recreated target to the vendor.
// The same steps with the hook on are in oneObjectFollows.
func TestWithItsHookOffNothingWakes(t *testing.T) {
	t.Parallel()
	s := start(t, generate(t, "asleep", "pipeline.WithoutHooks(pipeline.WakeOnTarget)")).site(t, false)
	s.pools("a=7")
	o := s.apply("x", "poolIdRef: {name: $a}")
	s.annotate(o, follow, "true")
	s.sent(o, "pool_id=7")
	s.quiet(o)

	s.recreate("a=8")
	// The provider has seen the new target once another object has its value.
	s.sent(s.apply("probe", "poolIdRef: {name: $a}"), "pool_id=8")
	s.quiet(o)
	if s.vendor.Field("thing", s.id(o), "pool_id") != "7" {
		t.Error("the object was woken")
	}
	s.poke(o)
	s.sent(o, "pool_id=8")
}

// Wake-ups during creation must not take the place of back-off.
func aFailingCreateBacksOff(s site) {
	s.pools("a=7")
	o := s.apply("x", "query: refuse, poolIdRef: {name: $a}")
	o.WaitCondition(s.t, "Synced", "False", "the vendor says")
	s.quiet(o)
	if len(s.vendor.Writes(o.Name)) > 8 {
		s.t.Errorf("%d attempts came before a pause of 5 s", len(s.vendor.Writes(o.Name)))
	}
}

// quiet waits until an object has gone for longer without a reconcile than a
// short back-off lasts.
func (s site) quiet(o rig.Object) {
	s.t.Helper()
	count := func() int {
		return len(slices.DeleteFunc(s.provider.Requests(s.t), func(r rig.Request) bool { return r.Name != o.Name }))
	}
	rig.Eventually(s.t, func() error {
		before := count()
		time.Sleep(5 * time.Second)
		if count() != before {
			return errors.Errorf("%s is still being reconciled", o)
		}
		return nil
	})
}

const limitedRights = `
  - {apiGroups: [""], resources: [events], verbs: ["*"]}
  - {apiGroups: [cloud.acme.crossplane.io], resources: ["*"], verbs: ["*"]}
  - {apiGroups: [cloud.acme.m.crossplane.io], resources: [things, things/status], verbs: ["*"]}
`

// The cluster-scoped Pool is not installed, and the namespaced one is forbidden.
func TestATargetKindThatCannotBeReadHoldsUpNothing(t *testing.T) {
	t.Parallel()
	b := generate(t, "closed", optedIn)
	crd := func(name string) string { return b.crds + "/cloud.acme." + name + ".yaml" }
	w := &world{Cluster: rig.Start(t, "--authorization-mode=RBAC"), vendor: mock.Things(t)}
	w.InstallCRDs(t, crd("crossplane.io_things"), crd("m.crossplane.io_things"), crd("m.crossplane.io_pools"))
	w.grant(t, "limited", limitedRights)
	w.provider = w.RunAs(t, "limited", b.binary, nil, w.flags()...)

	absent, forbidden := w.site(t, false), w.site(t, true)
	for fix, s := range map[string]site{"install or activate its CRD": absent, "grant its service account list and watch": forbidden} {
		settled, waiting := s.apply("settled", "poolId: 7, poolIdRef: {name: $a}"), s.apply("waiting", "poolIdRef: {name: $a}")
		s.sent(settled, "pool_id=7")
		s.says(settled, "Unknown", "poolId: the field keeps 7, which cannot be checked", fix)
		waiting.WaitCondition(t, "Synced", "False", "spec.forProvider.poolId", fix)
		s.ids(settled)
		settled.Delete(t)
	}
	for _, r := range w.provider.Requests(t) {
		if r.Resource == "pools" {
			t.Errorf("an informer was started that cannot sync: %+v", r)
		}
	}

	w.InstallCRDs(t, crd("crossplane.io_pools"))
	w.Object("rbac.authorization.k8s.io/v1", "ClusterRole", "", "limited").JSONPatch(t,
		`[{"op":"add","path":"/rules/-","value":{"apiGroups":["cloud.acme.m.crossplane.io"],"resources":["pools"],"verbs":["list","watch"]}}]`)
	for _, s := range []site{absent, forbidden} {
		s.pools("a=8")
		o := s.object("Thing", "waiting")
		s.sent(o, "pool_id=8")
		s.recreate("a=9")
		s.sent(o, "pool_id=9")
	}
}
