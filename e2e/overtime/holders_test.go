package overtime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/typedref/typedref/e2e/rig"
)

func theVendorsCopyHolds(s site) {
	things := s.chain("", 2)
	ids := s.ids(things...)
	s.held(things[0], "$link1")
	s.apply("link1", "query: refuse").WaitCondition(s.t, "Synced", "False", "the vendor says")
	s.reconcile(things[0])
	things[0].WaitCondition(s.t, "Synced", "False", "deletion waits")
	if s.deletions(ids[0])[0] >= 0 {
		s.t.Error("the target was deleted while the vendor's copy pointed at it")
	}
	s.apply("link1", "")
	things[0].WaitGone(s.t)
	if got := s.vendor.Field("thing", ids[1], "parent_id"); got != "0" {
		s.t.Errorf("the target is gone, and the vendor's copy has %s", got)
	}
}

func aPausedDependentLetsGo(s site) {
	things := s.chain("", 2)
	ids := s.ids(things...)
	s.annotate(things[1], "crossplane.io/paused", "true")
	s.held(things[0], "$link1")
	things[0].WaitCondition(s.t, "Synced", "False", "remove their references and the values")
	things[1].Patch(s.t, `{"spec":{"forProvider":{"parentId":null,"parentIdRef":null}}}`)
	things[0].WaitGone(s.t)
	s.wantDeleted(ids[0])
}

// The record of so many values is compressed.
func aLongRecordHolds(s site) {
	target := s.apply("target", "")
	id := s.ids(target)[0]
	s.label(target, "red")
	s.pools("a=7")
	rules := slices.Repeat([]string{"{poolIdRef: {name: $a}}"}, 400)
	o := s.apply("x", "parentIdSelector: "+red+", rule: ["+strings.Join(rules, ", ")+"]")
	s.sent(o, "parent_id="+id)
	if !strings.Contains(o.Get(s.t).GetAnnotations()[resolved], `"packed"`) {
		s.t.Fatal("the record is not long")
	}
	s.held(target, "$x")
}

// inNamespace creates one.
func (s site) inNamespace(name string) (site, rig.Object) {
	s.namespace = s.prefix + name
	return s, s.Create(s.t, fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", s.namespace))[0]
}

func anotherNamespaceHoldsLittle(s site) {
	theirs, namespace := s.inNamespace("theirs")
	used, wanted := theirs.apply("used", ""), theirs.apply("wanted", "")
	ids := theirs.ids(used, wanted)
	s.sent(s.apply("user", "parentIdRef: {name: $used, namespace: $theirs}"), "parent_id="+ids[0])
	s.apply("never", "poolIdRef: {name: $absent}, parentIdRef: {name: $wanted, namespace: $theirs}").WaitCondition(s.t,
		"Synced", "False", "absent")

	wanted.Delete(s.t)
	theirs.held(used, "$user")
	namespace.Delete(s.t)
	s.wantDeleted(ids[1], ids[0])
}
