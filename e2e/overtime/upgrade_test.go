package overtime

import (
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/released"
)

// The release's own provider stores the objects. Today's, which follows, takes over.
func TestAnUpgradeChangesNoValue(t *testing.T) {
	t.Parallel()
	const spec = `poolIdRef: {name: $a}, moreIdsRefs: [{name: $a}, {name: $b}], ownersRefs: {k: {name: $a}},
		rule: [{poolIdSelector: {matchLabels: {team: $red}}, moreIdsRefs: [{name: $b}]}]`
	old := []string{"pool_id=7", "more_ids=[7," + odd + "]", "owners.k=7", "rule[0].pool_id=7", "rule[0].more_ids=[" + odd + "]"}
	w := start(t, generateWith(t, rig.Release(t, released.First), "released", ""))
	stale, fresh := w.site(t, true), w.site(t, false)
	for _, s := range []site{stale, fresh} {
		s.pools("a=7", "b="+odd)
		o := s.apply("x", spec)
		s.sent(o, old...)
		if o.Field(t, "metadata.annotations[typedref.github.io/filled]") == "" {
			t.Fatal("the release did not store its annotations")
		}
	}
	w.provider.Kill()
	stale.recreate("a=17")
	stale.object("Pool", "b").Delete(t)
	stale.apply("x", spec) // It resets the list of blocks.
	writes := len(w.vendor.Writes(""))

	w.provider = w.Run(t, generate(t, "upgraded", optedIn).binary, nil, w.flags()...)
	stale.says(stale.object("Thing", "x"), "False", "poolId: the reference now gives 17",
		`owners["k"]: the reference now gives 17`, "rule[0].poolId: the reference now gives 17", "moreIds: the field keeps 7, "+odd)
	fresh.says(fresh.object("Thing", "x"), "True")
	for _, s := range []site{stale, fresh} {
		o := s.object("Thing", "x")
		s.settles(o)
		s.sent(o, old...)
		o.WaitField(t, "metadata.annotations[typedref.github.io/filled]", "")
	}
	for _, write := range w.vendor.Writes("")[writes:] {
		t.Errorf("the upgrade sent %v", write)
	}

	// What changes from now on is followed, and a refresh mends the rest.
	fresh.recreate("a=17")
	stale.pools("b=" + odd)
	stale.annotate(stale.object("Thing", "x"), refresh, "1")
	for _, s := range []site{stale, fresh} {
		s.sent(s.object("Thing", "x"), "pool_id=17", "more_ids=[17,"+odd+"]", "owners.k=17")
	}
}

// The last release wrote a selector's choice into the spec, and went on owning it.
func storedChoices(t *testing.T, b build) {
	w := start(t, generateWith(t, rig.Release(t, released.Last), "last", optedIn))
	sites := []site{w.site(t, false), w.site(t, true)}
	const selectors = "poolIdSelector: " + red + ", poolIdsSelector: " + red + ", rule: [{poolIdSelector: " + red + "}]"
	for _, s := range sites {
		s.pools("b=8", "c=9,blue")
		selecting, pinned := s.apply("selecting", selectors), s.commitWith(flux, "pinned", "", "poolIdSelector: "+red)
		s.sent(selecting, "pool_id=8")
		s.sent(pinned, "pool_id=8")
		selecting.WaitField(t, "spec.forProvider.poolIdRef.name", s.expand(`"$b"`))
		s.pools("a=7")
		s.sent(selecting, "pool_id=8", "pool_ids=[7,8]", "rule[0].pool_id=8")
		s.commitWith(flux, "pinned", "", "poolIdRef: {name: $c}")
		s.sent(pinned, "pool_id=9")
	}
	w.provider.Kill()
	writes := len(w.vendor.Writes(""))

	w.provider = w.Run(t, b.binary, nil, w.flags()...)
	for _, s := range sites {
		selecting := s.object("Thing", "selecting")
		for _, ref := range []string{"poolIdRef", "poolIdsRefs", "rule[0].poolIdRef"} {
			selecting.WaitField(t, "spec.forProvider."+ref, "")
		}
		s.settles(selecting)
		s.says(selecting, "True")
		s.settles(s.object("Thing", "pinned"))
	}
	for _, write := range w.vendor.Writes("")[writes:] {
		t.Errorf("the upgrade sent %v", write)
	}

	for _, s := range sites {
		s.sent(s.apply("selecting", "poolIdRef: {name: $c}"), "pool_id=9", "pool_ids=[]")
		s.sent(s.commitWith(flux, "pinned", "", "poolIdSelector: "+red), "pool_id=7")
	}
}
