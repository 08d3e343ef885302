package overtime

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/typedref/typedref/e2e/rig"
)

const (
	red  = "{matchLabels: {team: $red}}"
	blue = "{matchLabels: {team: $blue}}"
)

// wantWrites counts all of a Thing's, with its creation.
func (s site) wantWrites(o rig.Object, want int) {
	s.t.Helper()
	s.reconcile(o)
	if writes := s.vendor.Writes(`"name":"` + o.Name + `"`); len(writes) != want {
		s.t.Errorf("want %d writes, got %v", want, writes)
	}
}

// knowsPools returns once the provider's cache has every change of a Pool so far.
func (s site) knowsPools() {
	s.t.Helper()
	name := fmt.Sprint("fence", s.sites.Add(1))
	s.pools(name + "=1,none")
	s.sent(s.apply(name, "poolIdRef: {name: $"+name+"}"))
}

func theReferenceIsTheUsers(s site) {
	s.pools("a=7", "b=8,blue")
	parent := s.apply("parent", "")
	s.label(parent, "red")
	s.knowsPools()
	for i, with := range allTools() {
		name := fmt.Sprint("x", i)
		o := s.commitWith(with, name, "", "poolIdSelector: "+red+", poolIdsSelector: "+red)
		s.sent(o, "pool_id=7", "pool_ids=[7]")
		commit := func(forProvider string, want ...string) {
			s.commitWith(with, name, s.id(o), forProvider)
			s.says(o, "True")
			s.sent(o, want...)
		}
		commit("poolIdRef: {name: $a}, poolIdsRefs: [{name: $a}]", "pool_id=7", "pool_ids=[7]")
		o.WaitField(s.t, "spec.forProvider.poolIdRef", s.expand(`{"name":"$a"}`))
		s.wantWrites(o, 1)
		commit("poolIdSelector: "+blue+", poolIdsSelector: "+blue, "pool_id=8", "pool_ids=[8]")
		commit("poolId: 8, poolIds: [8]", "pool_id=8", "pool_ids=[8]")
		s.wantWrites(o, 2)
		commit("poolIdSelector: "+red+", poolIdsSelector: "+red, "pool_id=7", "pool_ids=[7]")
		commit("eitherIdSelector: {kind: Thing, matchLabels: {team: $red}}", "pool_id=0", "pool_ids=[]", "either_id="+s.id(parent))
		commit("eitherIdRef: {name: $a}", "either_id=7")
		commit("", "either_id=0")
	}
}

func aRestoreWritesNothing(s site) {
	const n, spec = 10, "poolIdSelector: " + red + ", poolIdsSelector: " + red +
		", moreIdsSelector: " + red + ", rule: [{poolIdSelector: " + red + "}]"
	create := func(i int) { s.pools(fmt.Sprintf("p%d=%d", i, 10+i)) }
	create(5)
	o := s.commitWith(flux, "x", "", spec)
	id := s.id(o)
	for i := range n {
		if i != 5 {
			create(i)
		}
	}
	const all = "[10,11,12,13,14,15,16,17,18,19]"
	want := []string{"pool_id=15", "pool_ids=" + all, "more_ids=" + all, "rule[0].pool_id=15"}
	s.sent(o, want...)
	s.reconcile(o)
	writes := len(s.vendor.Writes(o.Name))

	for i := range n {
		pool := s.object("Pool", fmt.Sprint("p", i))
		s.startDeletingPool(pool, orphan)
		s.reconcile(o)
		s.finishDeletingPool(pool)
	}
	s.says(o, "False", "poolIds: the field keeps 10, 11, 12, and 7 more")
	o.Delete(s.t)

	s.commitWith(flux, "x", id, spec)
	for done, i := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		if done == n/2 {
			o.WaitCondition(s.t, "Synced", "False", "spec.forProvider.poolIds", "may be yet to be restored", "create the target")
		}
		create(i)
		s.reconcile(o)
	}
	s.says(o, "True")
	s.sent(o, want...)
	s.wantWrites(o, writes)
}

func aLabelIsOffForAMoment(s site) {
	s.pools("a=7", "b=8")
	s.knowsPools()
	o := s.apply("x", "poolIdSelector: "+red+", poolIdsSelector: "+red)
	s.sent(o, "pool_id=7", "pool_ids=[7,8]")
	s.label(s.object("Pool", "a"), "none")
	s.says(o, "False", "no longer matches the selector, and leaves if that lasts for 30s")
	s.label(s.object("Pool", "a"), "red")
	s.says(o, "True")
	s.wantWrites(o, 1)
}

func manyOptionalReferences(s site) {
	refs := make([]string, 120)
	for i := range refs {
		s.pools(fmt.Sprintf("p%d=%d", i, 900719925474000+i))
		refs[i] = fmt.Sprintf("{name: $p%d, policy: {resolution: Optional}}", i)
	}
	s.knowsPools()
	o := s.apply("x", "poolIdsRefs: ["+strings.Join(refs, ", ")+"]")
	s.sent(o, "pool_ids[119]=900719925474119")
	s.object("Pool", "p5").Delete(s.t)
	s.says(o, "False", "poolIds: the field keeps", `$p5" not found`)
	s.wantWrites(o, 1)
}

// Targets come one a second. Taken singly, each would be a write for each follower.
func aBurstIsTakenTogether(s site) {
	const targets, followers = 40, 20
	s.pools("first=99")
	var all []rig.Object
	for i := range followers {
		all = append(all, s.apply(fmt.Sprint("x", i), "poolIdsSelector: "+red))
	}
	for _, o := range all {
		s.sent(o, "pool_ids=[99]")
	}
	for i := range targets {
		s.pools(fmt.Sprintf("p%d=%d", i, 100+i))
		time.Sleep(time.Second)
	}
	for _, o := range all {
		s.sent(o, fmt.Sprintf("pool_ids[%d]=%d", targets, 99+targets))
	}
	updates := len(s.vendor.Writes(s.expand(`"name":"$x`))) - followers
	s.t.Logf("%d targets cost %d followers %d updates", targets, followers, updates)
	if updates > targets*followers/5 {
		s.t.Error("they were not taken together")
	}
}
