package persist_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
)

// The targets 5, 3 and 4 have three, one and two elements.
func TestALostTargetKeepsAllItsElements(t *testing.T) {
	c := newCluster(t, "a=5", "b=3", "c=4")
	c.following = true
	c.apply("eachRefs: [{name: b}, {name: a}, {name: c}, {name: a}]")
	c.want(`{"each":[3,5,1005,2005,4,1004,5,1005,2005]}`, "Resolved",
		`each: 3 from Node "here/b", [5, 1005, 2005] from Node "here/a", [4, 1004] from`)
	c.remove("a")
	c.put("b=7")
	c.want(`{"each":[7,1007,5,1005,2005,4,1004,5,1005,2005]}`, "TargetMissing", `"a" not found`)
	c.put("a=6")
	c.want(`{"each":[7,1007,6,4,1004,6]}`, "Resolved")
}

func TestAChangedListIsReported(t *testing.T) {
	c := newCluster(t, "a=4")
	c.apply("eachRefs: [{name: a}]")
	c.want(`{"each":[4,1004]}`, "Resolved")
	c.target("a").Status.AtProvider.Set = c.target("a").Status.AtProvider.Set[:1]
	c.want(`{"each":[4,1004]}`, "TargetChanged", `now gives 4 from Node "here/a", but the field keeps 4, 1004`)
	c.annotate(refresh, "1")
	c.want(`{"each":[4]}`, "Resolved")
}

func TestAnotherKeyIsAnEdit(t *testing.T) {
	for _, asks := range []string{"textRef: {name: a, key: KEY}", "textSelector: {key: KEY}"} {
		c := newCluster(t, "a=7")
		c.target("a").Spec.ForProvider.Note = "8"
		c.apply(strings.ReplaceAll(asks, "KEY", "id"))
		c.want(`{"text":7}`, "Resolved", `7 from the key "id" of ConfigMap "here/a"`)
		c.apply(strings.ReplaceAll(asks, "KEY", "note"))
		c.want(`{"text":7}`, "ReferenceChanged", `gives 8 from the key "note" of ConfigMap "here/a"`)
		c.annotate(follow, "true")
		c.want(`{"text":8}`, "Resolved")
	}
}

func TestAKeyThatCannotBeUsedSaysWhy(t *testing.T) {
	c := newCluster(t, "a=7")
	c.apply("textRef: {name: a, key: note}")
	c.target("a").Spec.ForProvider.Note = strings.Repeat("1", 512<<10+1)
	c.wantRefusal(`spec.forProvider.text: the key "note" of ConfigMap "here/a" has 524289 bytes, and the limit is 524288`, "shorten it")
	c.target("a").Spec.ForProvider.Note = "1"
	c.unreadable = kerrors.NewForbidden(corev1.Resource("configmaps"), "a", nil)
	c.wantRefusal("grant its service account get, list and watch on configmaps")
	c.unreadable = nil
	c.want(`{"text":1}`, "Resolved")
}
