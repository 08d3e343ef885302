package overtime

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

const optedIn = "pipeline.Follow(), pipeline.OrderDeletion()"

func TestFollowingAndDeletionOrder(t *testing.T) {
	t.Parallel()
	b := generate(t, "opted-in", optedIn)
	for name, run := range map[string]func(*testing.T, build){
		"cases": followingCases, "revoked rights": revokedRights, "an outage and a removed CRD": anOutageAndARemovedCRD,
		"an upgrade": storedChoices,
		"histories":  func(t *testing.T, b build) { randomHistories(t, start(t, b)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, b)
		})
	}
}

func followingCases(t *testing.T, b build) {
	w := start(t, b)
	w.CollectGarbage(t)
	w.run(t, map[string]func(site){
		"references in every shape":   everyShapeFollowsItsReferences,
		"selectors":                   selectorsAreFollowed,
		"an attribute in status":      anAttributeIsFollowed,
		"what is not followed":        whatIsNotFollowed,
		"a computed field is emptied": aComputedFieldIsEmptied,
		"a target is held":            aTargetIsHeld,
		"a stack":                     aStackGoesChildrenFirst,
		"a cycle":                     aCycleGoes,
		"the override":                theOverride,
		"another binary's object":     anotherBinarysObjectHolds,
		"the user's reference":        theReferenceIsTheUsers,
		"a restore":                   aRestoreWritesNothing,
		"a label is off for a moment": aLabelIsOffForAMoment,
		"many optional references":    manyOptionalReferences,
		"the vendor's copy holds":     theVendorsCopyHolds,
		"a paused dependent":          aPausedDependentLetsGo,
		"a long record":               aLongRecordHolds,
	})
	t.Run("another namespace", func(t *testing.T) { anotherNamespaceHoldsLittle(w.site(t, true)) })
	t.Run("a burst", func(t *testing.T) { aBurstIsTakenTogether(w.site(t, true)) })
	t.Run("a killed provider", func(t *testing.T) { aKilledProvider(w.site(t, true)) })
}

func everyShapeFollowsItsReferences(s site) {
	spec := func(name string) string {
		return strings.ReplaceAll(`poolIdRef: REF, eitherIdRef: REF, poolIdsRefs: [{name: $c}, REF], queryRefs: [{name: $c}, REF],
			moreIds: [1], moreIdsRefs: [REF], ownersRefs: {k: REF}, rule: [{poolIdRef: REF, ownersRefs: {k: REF}, moreIdsRefs: [REF]}]`,
			"REF", "{name: $"+name+"}")
	}
	all := func(id string) []string {
		return strings.Fields(strings.ReplaceAll(`pool_id=ID either_id=ID pool_ids=[3,ID] query="3+ID" more_ids=[1,ID] owners.k=ID
			rule[0].pool_id=ID rule[0].owners.k=ID rule[0].more_ids=[ID]`, "ID", id))
	}
	s.pools("a=7", "b=8", "c=3")
	o := s.apply("x", "")
	s.sent(o)
	s.apply("x", spec("a"))
	s.sent(o, all("7")...)
	s.apply("x", spec("b"))
	s.sent(o, all("8")...)

	s.object("Pool", "b").Delete(s.t)
	s.says(o, "False", "poolId: the field keeps 8", `$b" not found`)
	s.sent(o, all("8")...)
	s.pools("b=" + odd)
	s.sent(o, all(odd)...)
	s.says(o, "True")

	s.apply("x", "rule: [{note: left}]")
	s.sent(o, "pool_id=0", "either_id=0", "pool_ids=[]", `query=""`, "more_ids=[]", "owners={}", "rule[0].pool_id=0", "rule[0].more_ids=[]")
	s.says(o, "True")
	s.settles(o)
}

func selectorsAreFollowed(s site) {
	spec := func(team string) string {
		return strings.ReplaceAll("poolIdSelector: TEAM, poolIdsSelector: TEAM, moreIdsSelector: TEAM, rule: [{poolIdSelector: TEAM}]",
			"TEAM", "{matchLabels: {team: $"+team+"}}")
	}
	s.pools("b=8", "c=9,blue")
	o := s.apply("x", spec("red"))
	s.sent(o, "pool_id=8", "pool_ids=[8]", "more_ids=[8]", "rule[0].pool_id=8")
	s.pools("a=7")
	s.sent(o, "pool_id=8", "pool_ids=[7,8]", "more_ids=[7,8]", "rule[0].pool_id=8")
	s.object("Pool", "b").Patch(s.t, `{"metadata":{"labels":{"team":"none"}}}`)
	s.sent(o, "pool_id=7", "pool_ids=[7]", "more_ids=[7]", "rule[0].pool_id=7")
	s.apply("x", spec("blue"))
	s.sent(o, "pool_id=9", "pool_ids=[9]", "more_ids=[9]", "rule[0].pool_id=9")
}

func anAttributeIsFollowed(s site) {
	s.pools("a=7")
	pool, o := s.object("Pool", "a"), s.apply("x", "sizeRef: {name: $a}")
	for _, size := range []string{"3", odd} {
		pool.PatchStatus(s.t, `{"atProvider":{"size":`+size+`}}`)
		s.sent(o, "size="+size)
	}
}

func whatIsNotFollowed(s site) {
	s.pools("a=7")
	o := s.apply("x",
		"poolIdRef: {name: $a, policy: {resolve: IfNotPresent}}, poolIds: [7], poolIdsRefs: [{name: $a}], queryRefs: [{name: $a}]")
	declining := s.apply("y", "poolIdRef: {name: $a}")
	s.annotate(declining, follow, "false")
	s.sent(o, `query="7"`)
	s.sent(declining, "pool_id=7")
	s.recreate("a=8")
	s.sent(o, `query="8"`, "pool_id=7", "pool_ids=[7]")
	s.says(o, "False", "poolId: the reference now gives 8", "poolIds: the value 7 hides")
	s.saysOnAPoll(declining, "False", "now gives 8")
	s.sent(declining, "pool_id=7")
	s.annotate(o, refresh, "1")
	s.sent(o, "pool_id=8", "pool_ids=[7]")
}

func aComputedFieldIsEmptied(s site) {
	s.pools("a=7")
	o := s.apply("x", "zoneIdRef: {name: $a}")
	s.sent(o, "zone_id=7")
	s.apply("x", "")
	s.says(o, "False", "zoneId: no reference gives 7 any more, but the vendor still has it", "remove it at the vendor")
	s.settles(o)
	o.WaitField(s.t, "spec.forProvider.zoneId", "")
	s.vendor.Seed("thing", s.expand(`{"id":`+s.id(o)+`,"name":"$x"}`))
	s.poke(o)
	s.says(o, "True")
}

// chain applies Things that each refer to the one before, and the first to root.
func (s site) chain(root string, n int) (things []rig.Object) {
	for i := range n {
		spec := fmt.Sprintf("parentIdRef: {name: $%s}", root)
		if root == "" {
			spec = ""
		}
		root = fmt.Sprint("link", i)
		things = append(things, s.apply(root, spec))
	}
	return things
}

// deletions returns, for each ID, its place among the vendor's deletions, or -1.
func (s site) deletions(ids ...string) (places []int) {
	writes := s.vendor.Writes("")
	for _, id := range ids {
		places = append(places, slices.IndexFunc(writes, func(w mock.Write) bool { return w.Method == "DELETE" && w.Path == "/things/"+id }))
	}
	return places
}

// ids waits until the things are ready to be deleted.
func (s site) ids(things ...rig.Object) (ids []string) {
	for _, o := range things {
		s.sent(o)
		ids = append(ids, s.id(o))
		// For 30 s after these, Crossplane does not believe that a resource is gone.
		o.Patch(s.t, `{"metadata":{"annotations":{"crossplane.io/external-create-pending":null,"crossplane.io/external-create-succeeded":null}}}`)
	}
	return ids
}

// held starts to delete an object, and waits until it names who holds it.
func (s site) held(o rig.Object, by string) {
	s.t.Helper()
	id := s.id(o)
	o.StartDeleting(s.t)
	o.WaitCondition(s.t, "Synced", "False", "deletion waits", s.expand(by)+`"`, "typedref.github.io/order-deletion")
	if s.deletions(id)[0] >= 0 {
		s.t.Errorf("%s was deleted at the vendor", o)
	}
}

func (s site) wantDeleted(order ...string) {
	s.t.Helper()
	if places := s.deletions(order...); places[0] < 0 || !slices.IsSorted(places) {
		s.t.Errorf("the vendor deleted %s at %d", order, places)
	}
}

func aTargetIsHeld(s site) {
	things := s.chain("", 2)
	ids := s.ids(things...)
	s.held(things[0], "$link1")
	s.apply("link1", "")
	things[0].WaitGone(s.t)
	s.wantDeleted(ids[0])
}

func aStackGoesChildrenFirst(s site) {
	things := s.chain("", 5)
	ids := s.ids(things...)
	rig.Delete(s.t, things...)
	slices.Reverse(ids)
	s.wantDeleted(ids...)
}

func aCycleGoes(s site) {
	things := s.chain("", 3)
	ids := s.ids(things...)
	s.sent(s.apply("link0", "parentIdRef: {name: $link2}, eitherIdRef: {kind: Thing, name: $link0}"), "parent_id="+ids[2])
	outside := s.apply("outside", "parentIdRef: {name: $link0}")
	first := s.ids(outside)[0]
	s.held(things[0], "$outside")
	s.held(things[1], "$link2")
	s.held(things[2], "$link0")
	outside.Delete(s.t)
	for i, o := range things {
		o.WaitGone(s.t)
		s.wantDeleted(first, ids[i])
	}
}

func theOverride(s site) {
	things := s.chain("", 2)
	ids := s.ids(things...)
	s.held(things[0], "$link1")
	s.annotate(things[0], "typedref.github.io/order-deletion", "false")
	things[0].WaitGone(s.t)
	s.wantDeleted(ids[0])
}

func anotherBinarysObjectHolds(s site) {
	o := s.apply("x", "")
	pool := s.Create(s.t, s.manifest("Pool", "a", "annotations: {crossplane.io/external-name: '7'}", "thingIdRef: {name: $x}"))[0]
	s.sent(s.apply("probe", "poolIdRef: {name: $a}"))
	s.ids(o)
	s.held(o, "$a")
	pool.Delete(s.t)
	o.WaitGone(s.t)
}

func aKilledProvider(s site) {
	things := s.chain("", 3)
	ids := s.ids(things...)
	s.held(things[0], "$link1")
	s.provider.Kill()
	things[1].StartDeleting(s.t)
	things[2].StartDeleting(s.t)
	s.provider.Restart(s.t)
	rig.Eventually(s.t, func() error {
		if s.deletions(ids[0])[0] < 0 {
			return errors.New("the root is still at the vendor")
		}
		return nil
	})
	s.wantDeleted(ids[2], ids[1], ids[0])
}
