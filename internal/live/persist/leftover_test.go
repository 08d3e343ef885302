package persist_test

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/testkit/kinds"
)

const redSelector = "oneSelector: {matchLabels: {team: red}}"

func removeChoice(n *kinds.Node) {
	n.Spec.ForProvider.One, n.Spec.ForProvider.OneRef = nil, nil
}

// storeChoice does what Crossplane's resolver does with a selector's choice.
func (c *cluster) storeChoice(name string, id int64) {
	c.update(owner.Manager, func(n *kinds.Node) {
		n.Spec.ForProvider.One, n.Spec.ForProvider.OneRef = &id, &xpv2.NamespacedReference{Name: name, Namespace: "here"}
	})
}

func TestAStoredChoiceMovesToTheRecord(t *testing.T) {
	c := newCluster(t, "a=7,red", "b=8,red")
	c.apply(redSelector)
	c.storeChoice("b", 8)
	c.want(`{"one":8}`, "Resolved", `8 from Node "here/b"`)
	if ref := c.get().Spec.ForProvider.OneRef; ref != nil {
		t.Errorf("the spec keeps %s", toJSON(ref))
	}
	c.annotate(follow, "true")
	c.put("b=18,red")
	c.want(`{"one":18}`, "Resolved")
}

func TestAStoredChoiceThatHasOutlivedItsSelectorIsReported(t *testing.T) {
	for name, fix := range map[string]func(*cluster){
		"remove it": func(c *cluster) {
			c.update("kubectl-patch", removeChoice)
			c.want(`{}`, "NoReferences")
		},
		"apply it": func(c *cluster) {
			c.apply("oneRef: {name: a, namespace: here}")
			c.want(`{"one":7}`, "Resolved")
		},
		"remove it for another selector": func(c *cluster) {
			c.apply("oneSelector: {matchLabels: {team: blue}}")
			c.want(`{"one":7}`, "ReferenceChanged", "an earlier selector")
			c.update("kubectl-patch", removeChoice)
			c.want(`{"one":8}`, "Resolved")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, "a=7,red", "b=8,blue")
			c.apply("note: x")
			c.storeChoice("a", 7)
			c.want(`{"one":7}`, "ReferenceChanged", "spec.forProvider.one: an earlier selector chose the reference",
				`gives 7 from Node "here/a": remove spec.forProvider.oneRef and the value, or apply that reference`)
			fix(c)
		})
	}
}

func TestAReferenceThatHidesItsSelectorIsReported(t *testing.T) {
	c := newCluster(t, "a=7,red", "b=8,blue")
	c.apply(redSelector + ", oneRef: {name: a}")
	c.want(`{"one":7}`, "Resolved")

	c.key.Name = "y"
	c.apply(redSelector + ", oneRef: {name: b}")
	c.want(`{"one":8}`, "HiddenByReference", `gives 8 from Node "here/b" and hides the selector`, "or the selector")
	c.apply("oneRef: {name: b}")
	c.want(`{"one":8}`, "Resolved")
}

func TestACopyThatKeepsTheOriginalsChoiceIsReported(t *testing.T) {
	for _, value := range []string{"", "one: 7, "} {
		c := newCluster(t, "a=7,red", "there/a=8,red")
		c.key.Namespace = "there"
		c.apply(value + redSelector + ", oneRef: {name: a, namespace: here}")
		c.want(`{"one":7}`, "HiddenByReference", `spec.forProvider.one: the reference gives 7 from Node "here/a"`,
			"remove the reference and the value")
		c.update("kubectl-patch", removeChoice)
		c.want(`{"one":8}`, "Resolved")
	}
}

func TestACopyWithARecordOfVersion1IsReported(t *testing.T) {
	c := newCluster(t, "a=7", "there/a=8")
	c.apply("note: original")
	c.annotate(resolved, `{"spec.forProvider.keys":{"from":"f","place":"p","keys":["k"],"values":["7"],"targets":["//a"]}}`)
	c.copyTo(client.ObjectKey{Namespace: "there", Name: "x"}, "keysRefs: {k: {name: a}}")
	c.update("kubectl-create", func(n *kinds.Node) { n.Spec.ForProvider.Keys = map[string]*int64{"k": new(int64(7))} })
	c.want(`{"keys":{"k":7}}`, "TargetChanged", `gives 8 from Node "there/a"`)
	c.annotate(refresh, "1")
	c.want(`{"keys":{"k":8}}`, "Resolved")
}

func TestAValueResolvedBeforeItsFieldAppendedIsReportedOnceItIsStale(t *testing.T) {
	for name, fix := range map[string]func(*cluster){
		"remove it": func(c *cluster) {
			c.update("kubectl-patch", func(n *kinds.Node) { n.Spec.ForProvider.More = nil })
			c.want(`{"more":[8]}`, "Resolved")
		},
		"apply it": func(c *cluster) {
			c.apply("more: [7], moreRefs: [{name: b}]")
			c.want(`{"more":[7,8]}`, "Resolved")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, "a=7", "b=8")
			c.apply("moreRefs: [{name: a}]")
			c.update(owner.Manager, func(n *kinds.Node) { n.Spec.ForProvider.More = []*int64{new(int64(7))} })
			c.want(`{"more":[7]}`, "Resolved")
			c.apply("note: x")
			c.want(`{"more":[7]}`, "ReferenceChanged", "spec.forProvider.more: no reference gives 7 any more")
			c.apply("moreRefs: [{name: b}]")
			c.want(`{"more":[7,8]}`, "ReferenceChanged", "gives 7 any more", "remove it from the list, or apply the list")
			fix(c)
		})
	}
}
