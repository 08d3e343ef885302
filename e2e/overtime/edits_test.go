package overtime

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

// These need no option. Each that meets a message goes on to follow its fix.
func TestEditsByDefault(t *testing.T) {
	t.Parallel()
	w := start(t, generate(t, "default", ""))
	w.Create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: other}}")
	t.Run("a settled object", func(t *testing.T) { aSettledObject(w.site(t, true)) })
	w.run(t, map[string]func(site){
		"kubectl edit of a block":            editOfABlock,
		"kubectl edit of a literal list":     editOfALiteralList,
		"a copy":                             aCopy,
		"an edited record":                   anEditedRecord,
		"a map without its record":           aMapWithoutItsRecord,
		"a map after an import":              aMapAfterAnImport,
		"a map in a block that moves":        aMapThatMoves,
		"a list with a merge key":            aListWithAMergeKey,
		"append takes a selector and refs":   appendTakesBoth,
		"the last appended reference goes":   theLastAppendedReference,
		"an edited selector":                 anEditedSelector,
		"a terminating target":               aTerminatingTarget,
		"always and optional":                alwaysAndOptional,
		"the condition":                      theCondition,
		"a miss says what else can be meant": aMiss,
		"one object follows":                 oneObjectFollows,
		"a failing create":                   aFailingCreateBacksOff,
		"wait for Ready":                     waitForReady,
		"a tool that re-applies":             aToolThatReapplies,
	})
	t.Run("a tool that re-applies, and a slow vendor", func(t *testing.T) {
		// Each re-apply now lands in the middle of a reconcile.
		w.vendor.Slow(200 * time.Millisecond)
		defer w.vendor.Slow(0)
		aToolThatReapplies(w.site(t, false))
	})
	t.Run("too many appended values", func(t *testing.T) { tooManyAppendedValues(w.site(t, true)) })
}

// The reconciler's own write of status is the only request.
func aSettledObject(s site) {
	s.pools("a=7")
	o := s.apply("x",
		"poolIdRef: {name: $a}, moreIdsSelector: {matchLabels: {team: $red}}, ownersRefs: {k: {name: $a}}, rule: [{poolIdRef: {name: $a}}]")
	s.sent(o, "pool_id=7")
	s.settles(o)
	seen := len(s.provider.Requests(s.t))
	s.settles(o)
	for _, r := range s.provider.Requests(s.t)[seen:] {
		// The reconciler records an event for each reconcile that it is asked for. Informers and reviews are for a whole kind.
		forAKind := r.Verb == "watch" || (r.Verb == "list" && r.Resource == "secrets") || r.Resource == "selfsubjectaccessreviews"
		if r.Subresource != "status" && r.Resource != "events" && !forAKind {
			s.t.Errorf("a settled reconcile made the request %+v", r)
		}
	}
}

func editOfABlock(s site) {
	s.pools("a=" + odd)
	o := s.apply("x", "rule: [{note: first, poolIdRef: {name: $a}}]")
	s.sent(o, "rule[0].pool_id="+odd)
	o.Edit(s.t, "s/first/second/")
	s.sent(o, `rule[0].note="second"`, "rule[0].pool_id="+odd)
	o.WaitField(s.t, "spec.forProvider.rule[0].poolId", odd)
	s.neverSent(o, even)
}

func editOfALiteralList(s site) {
	o := s.apply("x", "poolIds: ["+odd+", 555]")
	s.sent(o, "pool_ids=["+odd+",555]")
	o.WaitField(s.t, "status.atProvider.poolIds", "["+odd+",555]")
	o.Edit(s.t, "s/555$/556/")
	o.WaitCondition(s.t, "Synced", "False", "spec.forProvider.poolIds[0]", even, odd, "--server-side --force-conflicts")
	s.Apply(s.t, s.thingManifest("x", "poolIds: ["+odd+", 556]"), "--server-side", "--force-conflicts")
	s.sent(o, "pool_ids=["+odd+",556]")
	s.neverSent(o, even)
}

func aCopy(s site) {
	s.pools("a=7")
	o := s.apply("x",
		"poolIdSelector: {matchLabels: {team: $red}}, moreIdsRefs: [{name: $a}], ownersRefs: {k: {name: $a}}, rule: [{poolIdRef: {name: $a}}]")
	s.sent(o, "pool_id=7", "more_ids=[7]", "owners.k=7", "rule[0].pool_id=7")

	exported, to := o.Get(s.t), s
	if s.namespace == "" {
		s.recreate("a=8")
	} else {
		to.namespace = "other"
		to.pools("a=8")
	}
	spec := exported.Object["spec"].(map[string]any)["forProvider"].(map[string]any)
	delete(spec, "poolId")
	delete(spec, "owners")
	delete(spec["rule"].([]any)[0].(map[string]any), "poolId")
	copied := to.object("Thing", "y")
	spec["name"] = copied.Name
	u := &unstructured.Unstructured{Object: map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind, "spec": exported.Object["spec"]}}
	u.SetName(copied.Name)
	u.SetNamespace(copied.Namespace)
	u.SetAnnotations(map[string]string{resolved: exported.GetAnnotations()[resolved]})
	rig.Must(s.t, s.Client.Create(s.t.Context(), u))
	s.sent(copied, "pool_id=8", "more_ids=[8]", "owners.k=8", "rule[0].pool_id=8")
	s.neverSent(copied, `[:\[]7\b`)
}

func anEditedRecord(s site) {
	const spec = "moreIdsRefs: [{name: $a}], rule: [{poolIdRef: {name: $a}}]"
	s.pools("a=4441")
	o := s.apply("x", spec)
	s.sent(o, "more_ids=[4441]")
	record := o.Get(s.t).GetAnnotations()[resolved]
	s.annotate(o, resolved, strings.ReplaceAll(record, `"4441"`, `"6661"`))
	s.apply("x", spec+", query: later")
	s.sent(o, `query="later"`, "more_ids=[4441]", "rule[0].pool_id=4441")
	s.neverSent(o, "6661")
}

func aMapWithoutItsRecord(s site) {
	s.pools("a=7", "b=8")
	o := s.apply("x", "owners: {mine: 7}, ownersRefs: {k: {name: $a}, l: {name: $a}}")
	s.sent(o, `owners={"k":7,"l":7,"mine":7}`)
	s.annotate(o, resolved, "")
	s.apply("x", "owners: {mine: 7}, ownersRefs: {k: {name: $b}}")
	s.sent(o, `owners={"k":8,"mine":7}`)
}

func aMapAfterAnImport(s site) {
	s.pools("a=7", "b=8")
	id := "55" + strings.Trim(s.prefix, "s-")
	s.vendor.Seed("thing", s.expand(`{"id":`+id+`,"name":"$x","owners":{"k":7,"l":7}}`))
	o := s.Create(s.t, s.manifest("Thing", "x", fmt.Sprintf("annotations: {crossplane.io/external-name: %q}", id), "name: $x"))[0]
	o.WaitField(s.t, "spec.forProvider.owners", `{"k":7,"l":7}`)
	s.apply("x", "ownersRefs: {k: {name: $a}, l: {name: $a}}")
	s.says(o, "True", `owners["k"]: 7 from`)
	s.apply("x", "ownersRefs: {k: {name: $b}}")
	s.sent(o, `owners={"k":8}`)
}

func aMapThatMoves(s site) {
	s.pools("a=7", "b=8")
	o := s.apply("x", "rule: [{ownersRefs: {k: {name: $a}, l: {name: $a}}}]")
	s.sent(o, `rule[0].owners={"k":7,"l":7}`)
	s.jsonPatch(o, `[{"op":"add","path":"/spec/forProvider/rule/0","value":{"note":"ahead"}}]`)
	s.sent(o, `rule[1].owners={"k":7,"l":7}`)
	s.jsonPatch(o, `[{"op":"replace","path":"/spec/forProvider/rule/1/ownersRefs","value":{"k":{"name":"$b"}}}]`)
	s.sent(o, `rule[1].owners={"k":8}`)
}

func aListWithAMergeKey(s site) {
	const spec = "port: [{index: a, poolIdRef: {name: $a}}, {index: b, poolId: 7, poolIdRef: {name: $a}}]"
	s.pools("a=7")
	o := s.apply("x", spec)
	s.sent(o, "port[0].pool_id=7", "port[1].pool_id=7")
	s.settles(o)
	generation := o.Get(s.t).GetGeneration()
	s.apply("x", spec)
	if o.Get(s.t).GetGeneration() != generation {
		s.t.Error("a re-apply changed the spec")
	}
	s.recreate("a=8")
	s.saysOnAPoll(o, "False", "port[0].poolId: the reference now gives 8", "port[1].poolId: the value 7 hides")
	s.jsonPatch(o, `[{"op":"remove","path":"/spec/forProvider/port/0/poolId"}]`)
	s.sent(o, "port[0].pool_id=8", "port[1].pool_id=7")
}

func appendTakesBoth(s site) {
	const selector = "moreIds: [555], moreIdsSelector: {matchLabels: {team: $red}}"
	s.pools("a=7", "b=8", "c=9,blue")
	o := s.apply("x", selector)
	s.sent(o, "more_ids=[555,7,8]")
	s.apply("x", selector+", moreIdsRefs: [{name: $c}]")
	s.sent(o, "more_ids=[555,9,7,8]")
}

func theLastAppendedReference(s site) {
	s.pools("a=7")
	o := s.apply("x", "moreIdsRefs: [{name: $a}], keptIdsRefs: [{name: $a}]")
	s.sent(o, "more_ids=[7]", "kept_ids=[7]")
	s.says(o, "True", "moreIds", "keptIds")
	// The manifest keeps what Crossplane needs, and drops the record.
	kept := fmt.Sprintf("finalizers: [finalizer.managedresource.crossplane.io], annotations: {crossplane.io/external-name: %q}", s.id(o))
	rig.Eventually(s.t, func() error {
		_, err := s.Kubectl(s.manifest("Thing", "x", kept, "name: $x"), "replace", "-f", "-")
		return err
	})
	s.sent(o, "more_ids=[]", "kept_ids=[7]")
	o.WaitWarning(s.t, "spec.forProvider.keptIds: no reference gives 7 any more", "give the field another value")
	if got := o.Field(s.t, "spec.forProvider"); got != s.expand(`{"name":"$x"}`) {
		s.t.Errorf("the spec became %s", got)
	}
	s.apply("x", "keptIds: [1]")
	s.sent(o, "kept_ids=[1]")
	s.says(o, "True")
}

func anEditedSelector(s site) {
	s.pools("a=7", "b=8,blue")
	o := s.apply("x", "poolIdSelector: {matchLabels: {team: $red}}")
	s.sent(o, "pool_id=7")
	o.Patch(s.t, s.expand(`{"spec":{"forProvider":{"poolId":null,"poolIdSelector":{"matchLabels":{"team":"$blue"}}}}}`))
	s.sent(o, "pool_id=8")
}

func aTerminatingTarget(s site) {
	s.pools("a=7", "b=8")
	old := s.object("Pool", "a")
	old.Patch(s.t, `{"metadata":{"finalizers":["example.org/held"]}}`)
	old.StartDeleting(s.t)
	// The provider's cache has seen that once it has seen this.
	s.pools("c=9,blue")
	s.sent(s.apply("probe", "poolIdRef: {name: $c}"))
	s.sent(s.apply("x", "poolIdSelector: {matchLabels: {team: $red}}, poolIdsSelector: {matchLabels: {team: $red}}"),
		"pool_id=8", "pool_ids=[8]")
}

func alwaysAndOptional(s site) {
	s.pools("a=7")
	o := s.apply("x", "zoneIdRef: {name: $a, policy: {resolve: Always, resolution: Optional}}")
	s.sent(o, "zone_id=7")
	generation := o.Get(s.t).GetGeneration()
	s.object("Pool", "a").Delete(s.t)
	s.says(o, "False", "zoneId: the field keeps 7", "restore the target")
	s.settles(o)
	if o.Get(s.t).GetGeneration() != generation {
		s.t.Error("the spec was written")
	}
	s.pools("a=8")
	s.sent(o, "zone_id=8")
}

func theCondition(s site) {
	s.pools("a=7", "b=8")
	o := s.apply("x", "poolIdRef: {name: $a}")
	s.says(o, "True", "spec.forProvider.poolId: 7 from Pool", `$a"`)
	s.sent(o, "pool_id=7")

	s.apply("x", "poolIdRef: {name: $b}, query: goes-on")
	s.says(o, "False", "poolId: the reference was edited and gives 8", "keeps 7", refresh)
	s.sent(o, "pool_id=7", `query="goes-on"`)
	s.settles(o)
	if warnings := o.Warnings(s.t, "ReferenceChanged"); len(warnings) != 1 || warnings[0].Count != 1 {
		s.t.Errorf("want one event, got %v", warnings)
	}
	s.annotate(o, refresh, "1")
	s.sent(o, "pool_id=8")

	s.object("Pool", "b").Delete(s.t)
	s.saysOnAPoll(o, "False", "the field keeps 8", "not found")
	s.pools("b=18")
	s.saysOnAPoll(o, "False", "now gives 18", "keeps 8")
	s.sent(o, "pool_id=8")

	s.Apply(s.t, s.thingManifest("x", "poolId: 5, poolIdRef: {name: $b}"), "--server-side", "--force-conflicts")
	s.says(o, "False", "the value 5 hides the reference, which gives 18", "remove the value")
	s.sent(o, "pool_id=5")
	s.Apply(s.t, s.thingManifest("x", "poolIdRef: {name: $b}"), "--server-side")
	s.sent(o, "pool_id=18")
	s.says(o, "True")
}

func aMiss(s site) {
	s.pools("a=7")
	parent := s.apply("parent", "")
	o := s.apply("x", "eitherIdRef: {name: $parent}, poolIdSelector: {matchLabels: {team: $red}, matchControllerRef: true}")
	s.says(o, "False", "set kind to one of Thing", "matchControllerRef is set and this object has no controller")
	s.apply("x", "eitherIdRef: {kind: Thing, name: $parent}, poolIdSelector: {matchLabels: {team: $red}}")
	s.sent(o, "either_id="+s.id(parent), "pool_id=7")
}

func oneObjectFollows(s site) {
	s.pools("a=7")
	o := s.apply("x", "poolIdRef: {name: $a}")
	s.sent(o, "pool_id=7")
	s.annotate(o, follow, "true")
	s.recreate("a=8")
	s.sent(o, "pool_id=8")
}

func waitForReady(s site) {
	s.pools("a=7")
	o := s.apply("x", "readyIdRef: {name: $a}")
	o.WaitCondition(s.t, "Synced", "False", "spec.forProvider.readyId", "waits until its condition Ready is True")
	s.neverSent(o, ".")
	s.object("Pool", "a").PatchStatus(s.t,
		`{"conditions":[{"type":"Ready","status":"True","reason":"Available","lastTransitionTime":"2026-01-01T00:00:00Z"}]}`)
	s.sent(o, "ready_id=7")
}

func aToolThatReapplies(s site) {
	const spec = "rule: [{poolIdRef: {name: $a}}]"
	s.pools("a=" + odd)
	o, stop := s.reapplying("x", spec, true)
	s.sent(o, "rule[0].pool_id="+odd)
	s.neverSent(o, `"rule":\[[^\]]*"pool_id":0`)
	stop()
	// Left alone, the spec comes to show the value, and the list is the applier's again.
	o.WaitField(s.t, "spec.forProvider.rule[0].poolId", odd)
	s.apply("x", spec+", query: later")
	s.sent(o, `query="later"`, "rule[0].pool_id="+odd)
	s.ids(o)
	o.Delete(s.t)
}

func tooManyAppendedValues(s site) {
	const n = 1000
	// The record is compressed, so the values are random.
	labels, refs := make([]string, n), make([]string, n)
	for i := range refs {
		for len(labels[i]) < 400 {
			labels[i] += rand.Text()
		}
		s.pools(fmt.Sprintf("p%d=%s", i, labels[i]))
		refs[i] = fmt.Sprintf("{name: $p%d}", i)
	}
	o := s.apply("x", "labelsRefs: ["+strings.Join(refs, ", ")+"]")
	o.WaitCondition(s.t, "Synced", "False", "spec.forProvider.labels: with its 1000 resolved values",
		"262144", "write some of the values in place of their references")
	s.neverSent(o, ".")
	s.apply("x", "labels: "+toJSON(labels[:n/2])+", labelsRefs: ["+strings.Join(refs[n/2:], ", ")+"]")
	s.sent(o, "labels="+toJSON(labels))
}
