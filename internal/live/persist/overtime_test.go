package persist_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/live/persist"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/testkit/kinds"
)

// Each test that meets a message goes on to follow its fix.

const odd = "9007199254740993"

func TestAnEditedReferenceIsReportedOnceUntilItIsRefreshed(t *testing.T) {
	c := newCluster(t, "a=7", "b=8")
	c.apply("oneRef: {name: a}")
	c.want(`{"one":7}`, "Resolved", `spec.forProvider.one: 7 from Node "here/a"`)
	c.apply("oneRef: {name: b}")
	c.want(`{"one":7}`, "ReferenceChanged",
		`spec.forProvider.one: the reference was edited and gives 8 from Node "here/b", but the field keeps 7`, refresh)
	c.restart()
	c.reconcile()
	if len(c.events) != 1 || !strings.Contains(c.events[0].Message, "keeps 7") {
		t.Errorf("the events are %s", toJSON(c.events))
	}
	c.annotate(refresh, "1")
	c.want(`{"one":8}`, "Resolved")
	c.put("b=9")
	c.want(`{"one":8}`, "TargetChanged", "now gives 9", "keeps 8")
	c.remove("b")
	c.want(`{"one":8}`, "TargetMissing", `Node "here/b"`, "refer to another and change the annotation "+refresh)
	c.apply("oneRef: {name: a}")
	c.annotate(refresh, "2")
	c.want(`{"one":7}`, "Resolved")
}

func TestARemovedReferenceIsReportedUntilTheValueIsDeclaredOrRemoved(t *testing.T) {
	c := newCluster(t, "a=7")
	c.apply("oneRef: {name: a}, setRefs: [{name: a}]")
	c.reconcile()
	c.apply("note: x")
	c.want(`{"one":7,"set":[7]}`, "ReferenceChanged", "one: the reference was removed", "set: the reference was removed")
	c.apply("one: 7")
	c.update("kubectl-patch", func(n *kinds.Node) { n.Spec.ForProvider.Set = nil })
	c.want(`{"one":7}`, "NoReferences")
}

func TestALiteralIsNeverOverwritten(t *testing.T) {
	c := newCluster(t, "a=7")
	c.following = true
	c.apply("one: 5, oneRef: {name: a}, set: [7], setRefs: [{name: a}]")
	c.want(`{"one":5,"set":[7]}`, "HiddenByLiteral", `one: the value 5 hides the reference, which gives 7 from Node "here/a": `+
		`remove the value`, "other fields with references: spec.forProvider.set")
	c.put("a=8")
	c.annotate(refresh, "1")
	c.want(`{"one":5,"set":[7]}`, "HiddenByLiteral", "set: the value 7 hides")
	c.apply("oneRef: {name: a}, set: [7]")
	c.want(`{"one":8,"set":[7]}`, "Resolved")

	// Nor is a resolved value that the manifest has taken over.
	c.apply("one: 8, oneRef: {name: a}")
	c.put("a=9")
	c.want(`{"one":8}`, "HiddenByLiteral")
}

func TestFollowing(t *testing.T) {
	const pinned = "joinRefs: [{name: a, policy: {resolve: IfNotPresent}}]"
	c := newCluster(t, "a=7,red", "b=8,red")
	c.apply("oneSelector: {matchLabels: {team: red}}, setRefs: [{name: a}, {name: b}], " + pinned)
	c.annotate(follow, "true")
	c.want(`{"one":7,"set":[7,8],"join":"7"}`, "Resolved")
	c.put("0=6,red", "a=17,red")
	c.want(`{"one":17,"set":[17,8],"join":"7"}`, "TargetChanged", "join: ")
	c.remove("b")
	c.put("a=27,red")
	c.want(`{"one":27,"set":[27,8],"join":"7"}`, "TargetChanged",
		`set: the field keeps 27, 8, but the reference gives nothing (cannot get referenced resource Node "here/b"`)
	c.apply(pinned)
	c.annotate(refresh, "1")
	c.want(`{"join":"27"}`, "Resolved")
}

func TestAnObjectCanDeclineToFollow(t *testing.T) {
	c := newCluster(t, "a=7")
	c.following = true
	c.apply("oneRef: {name: a}")
	c.reconcile()
	c.annotate(follow, "false")
	c.put("a=8")
	c.want(`{"one":7}`, "TargetChanged")
	c.annotate(follow, "yes")
	c.want(`{"one":7}`, "TargetChanged", follow+`: "yes" is neither`)
	c.annotate(follow, "")
	c.want(`{"one":8}`, "Resolved")
}

func TestAProviderThatStartsToFollowChangesNoValueByThat(t *testing.T) {
	const manifest = "oneRef: {name: a}, setRefs: [{name: b}]"
	for name, forget := range map[string]func(*cluster){
		"with a record": func(*cluster) {},
		"with none": func(c *cluster) {
			c.annotate(resolved, "")
			n := c.get()
			n.Status.Conditions = nil
			c.must(c.client.Status().Update(t.Context(), n))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, "a=7", "b=8")
			c.apply(manifest)
			c.reconcile()
			forget(c)
			c.put("a=17", "b=18")
			c.following, c.unreadable = true, errors.New("not yet")
			c.apply(manifest)
			c.want(`{"one":7,"set":[8]}`, "TargetUnreadable", "not yet")
			c.unreadable = nil
			c.want(`{"one":7,"set":[8]}`, "TargetChanged")
			c.put("a=27")
			c.want(`{"one":27,"set":[8]}`, "TargetChanged")
			c.annotate(refresh, "1")
			c.want(`{"one":27,"set":[18]}`, "Resolved")
		})
	}
}

func TestAnEditedSelectorChoosesAgainWhenTheValueIsRemoved(t *testing.T) {
	c := newCluster(t, "a=7,red", "b=8,blue")
	c.apply("oneSelector: {matchLabels: {team: red}}")
	c.reconcile()
	c.apply("oneSelector: {matchLabels: {team: blue}}")
	c.want(`{"one":7}`, "ReferenceChanged", "gives 8")
	c.update("kubectl-patch", func(n *kinds.Node) { n.Spec.ForProvider.One = nil })
	c.want(`{"one":8}`, "Resolved")
}

func TestASelectorPassesOverATerminatingTarget(t *testing.T) {
	c := newCluster(t, "a=7,red")
	c.target("a").DeletionTimestamp = new(metav1.Now())
	c.apply("oneSelector: {matchLabels: {team: red}}, setSelector: {matchLabels: {team: red}}")
	c.wantRefusal("other than ones that are being deleted")
	c.put("b=8,red")
	c.want(`{"one":8,"set":[8]}`, "Resolved")
}

func TestWaitReady(t *testing.T) {
	c := newCluster(t, "a=7")
	c.following = true
	c.apply("readyRef: {name: a}")
	c.wantRefusal("spec.forProvider.ready", `Node "here/a" is not ready`, "Ready is True")
	c.target("a").SetConditions(xpv2.Available())
	c.want(`{"ready":7}`, "Resolved")
	c.target("a").SetConditions(xpv2.Unavailable())
	c.want(`{"ready":7}`, "Resolved")
	c.put("a=8")
	c.want(`{"ready":7}`, "TargetMissing", "Ready is True")
	c.target("a").SetConditions(xpv2.Available())
	c.want(`{"ready":8}`, "Resolved")
}

func TestRoundingByAnEdit(t *testing.T) {
	note := func(f *kinds.Fields) { f.Note += "x" }
	c := newCluster(t, "a="+odd)
	c.apply("rule: [{oneRef: {name: a}, keysRefs: {k: {name: a}}}]")
	c.reconcile()
	c.remove("a")
	c.editRule(note)
	c.want(`{"rule":[{"one":`+odd+`,"keys":{"k":`+odd+`}}]}`, "TargetMissing")

	c.update("a-tool", func(n *kinds.Node) { *n.Spec.ForProvider.Rule[0].One-- })
	c.wantRefusal("rule[0].one: the field has 9007199254740992 where its reference gave "+odd, "--force-conflicts")

	// The fake client's own apply rounds, so e2e follows that fix.
	literals := func(n *kinds.Node) {
		n.Spec.ForProvider.Rule = []kinds.Fields{{Set: []*int64{new(int64(9007199254740993)), new(int64(1e16))}}}
	}
	c.update("a-tool", literals)
	c.want(`{"rule":[{"set":[`+odd+`,10000000000000000]}]}`, "NoReferences")
	c.editRule(note)
	err := c.reconcile().err
	if !strings.Contains(fmt.Sprint(err),
		"rule[0].set[0]: the object has 9007199254740992 where the vendor has "+odd) {
		t.Fatalf("got %v", err)
	}
	c.update("a-tool", literals)
	c.want(`{"rule":[{"set":[`+odd+`,10000000000000000]}]}`, "NoReferences")

	// The vendor vouches for a number that a float64 holds.
	c.editRule(func(f *kinds.Fields) { f.Set = f.Set[1:] })
	c.want(`{"rule":[{"set":[10000000000000000]}]}`, "NoReferences")
}

func TestAValueRemovedByHandFromABlockIsResolvedAfresh(t *testing.T) {
	const manifest = "rule: [{oneRef: {name: a}}]"
	c := newCluster(t, "a=7")
	c.apply(manifest)
	c.reconcile()
	c.put("a=8")
	c.apply(manifest)
	c.want(`{"rule":[{"one":7}]}`, "TargetChanged")
	c.editRule(func(f *kinds.Fields) { f.One = nil })
	c.want(`{"rule":[{"one":8}]}`, "Resolved")
}

func TestALiteralDoesNotInheritARemovedBlocksPast(t *testing.T) {
	c := newCluster(t, "a=7")
	c.following = true
	c.apply("rule: [{oneRef: {name: a}}, {one: 7}]")
	c.reconcile()
	c.update("kubectl-edit", func(n *kinds.Node) { n.Spec.ForProvider.Rule = n.Spec.ForProvider.Rule[1:] })
	c.want(`{"rule":[{"one":7}]}`, "NoReferences")
}

func TestDeletionGetsTheValuesThatAReapplyTookOut(t *testing.T) {
	const manifest = "rule: [{oneRef: {name: a, policy: {resolve: Always}}, setSelector: {matchLabels: {team: red}}}]"
	c := newCluster(t, "a=7,red")
	c.apply(manifest)
	c.reconcile()
	c.apply(manifest)
	n, reads := c.get(), c.reads
	n.DeletionTimestamp = new(metav1.Now())
	session.PutBack(t.Context(), c.provider, n)
	if sent, err := n.Sent(); toJSON(sent) != `{"rule":[{"one":7,"set":[7]}]}` || err != nil || c.reads != reads {
		t.Errorf("Terraform gets %s after %d reads (%v)", toJSON(sent), c.reads-reads, err)
	}
}

func TestAValueThatStaysAtTheVendorIsReported(t *testing.T) {
	computed := func(sent *kinds.Fields, has kinds.Fields) {
		if len(sent.More) == 0 {
			sent.More = has.More
		}
	}
	for name, lose := range map[string]bool{"apply": false, "replace": true} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, "a=7")
			c.apply("moreRefs: [{name: a}]")
			c.reconcile()
			c.apply("note: x")
			if lose {
				c.annotate(resolved, "")
			}
			c.wantParts(toJSON(c.reconcile(computed).condition), "Removing",
				"spec.forProvider.more: no reference gives 7 any more", "remove it at the vendor")
			if len(c.events) > 0 {
				t.Error("the vendor was given no time")
			}
			n := c.get()
			n.Status.Conditions[0].LastTransitionTime = metav1.NewTime(time.Now().Add(-session.RemovalTime))
			c.must(c.client.Status().Update(t.Context(), n))
			for range 2 {
				c.wantParts(toJSON(c.reconcile(computed).condition), "NotRemoved")
			}
			if len(c.events) != 1 {
				t.Errorf("%d events", len(c.events))
			}
			c.want(`{}`, "NoReferences")
		})
	}
}

func TestTheConditionIsBounded(t *testing.T) {
	c, long := newCluster(t), strings.Repeat("9", 18)
	var refs, rules []string
	for i := range 300 {
		c.put(fmt.Sprintf("t%d=%s", i, long[:15]+fmt.Sprintf("%03d", i)))
		refs = append(refs, fmt.Sprintf("{name: t%d}", i))
		rules = append(rules, "{oneRef: "+refs[i]+"}")
	}
	c.apply("setRefs: [" + strings.Join(refs, ", ") + "]")
	c.wantParts(c.reconcile().condition.Message, "and 297 more")
	c.put("t5=5")
	c.wantParts(string(c.reconcile().condition.Reason), "TargetChanged")
	c.apply("rule: [" + strings.Join(rules, ", ") + "]")
	if message := c.reconcile().condition.Message; len(message) > 2000 {
		t.Errorf("the message has %d bytes", len(message))
	}
}

func TestAQuietResolverReadsNothingForASettledObject(t *testing.T) {
	c := newCluster(t, "a=7", "b=8")
	c.resolver = persist.NewResolver(c.provider, session.Quiet)
	c.apply("oneRef: {name: a}, moreRefs: [{name: a}], keysRefs: {k: {name: a}}, set: [5], setRefs: [{name: a}]")
	c.reconcile()
	c.reads = 0
	c.put("a=17")
	c.want(`{"one":7,"set":[5],"more":[7],"keys":{"k":7}}`, "")
	if c.reads+len(c.events) > 0 {
		t.Errorf("%d reads and %d events", c.reads, len(c.events))
	}
	c.annotate(follow, "true")
	c.want(`{"one":17,"set":[5],"more":[17],"keys":{"k":17}}`, "")
}
