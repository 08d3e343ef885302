package persist_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/testkit/kinds"
)

const (
	redSelectors = redSelector + ", setSelector: {matchLabels: {team: red}}, moreSelector: {matchLabels: {team: red}}"
	withA        = `{"one":7,"set":[7,8],"more":[7,8]}`
	withoutA     = `{"one":8,"set":[8],"more":[8]}`
)

func followingRed(t *testing.T) *cluster {
	c := newCluster(t, "a=7,red", "b=8,red")
	c.following = true
	c.apply(redSelectors)
	c.want(withA, "Resolved")
	return c
}

func TestAChosenTargetThatIsMissingStaysUntilARefresh(t *testing.T) {
	for name, lose := range map[string]func(*cluster){
		"gone":     func(c *cluster) { c.remove("a") },
		"no value": func(c *cluster) { c.put("a=,red") },
		"orphaned": func(c *cluster) {
			c.target("a").DeletionTimestamp = new(metav1.Now())
			c.target("a").SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
			c.reconcile()
			c.remove("a")
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := followingRed(t)
				lose(c)
				c.want(withA, "TargetMissing", `Node "here/a"`)
				time.Sleep(time.Hour)
				c.restart()
				c.want(withA, "TargetMissing")
				c.remove("a")
				c.want(withA, "TargetMissing", "to let its value go, change the annotation "+refresh)
				c.annotate(refresh, "1")
				c.want(withoutA, "Resolved")
			})
		})
	}
}

func TestAChosenTargetLeavesWhenItIsBeingDeletedAtTheVendor(t *testing.T) {
	c := followingRed(t)
	c.target("a").DeletionTimestamp = new(metav1.Now())
	c.want(withoutA, "Resolved")
}

func TestAChosenTargetLeavesOnceItHasStoppedMatchingForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := followingRed(t)
		for range 2 {
			c.put("a=7,red")
			c.want(withA, "Resolved")
			c.put("a=7,blue")
			c.want(withA, "TargetMissing", `Node "here/a" no longer matches the selector, and leaves if that lasts for 30s`)
			time.Sleep(decide.Grace - time.Second)
			c.want(withA, "TargetMissing")
		}
		c.restart()
		time.Sleep(time.Second)
		c.want(withoutA, "Resolved")
	})
}

func TestALongFieldKeepsItsMissingTargets(t *testing.T) {
	for _, n := range []int{120, 2000} {
		c := newCluster(t)
		c.following = true
		refs := make([]string, n)
		for i := range refs {
			c.put(fmt.Sprintf("t%d=%d", i, 900719925474099+i))
			refs[i] = fmt.Sprintf("{name: t%d, policy: {resolution: Optional}}", i)
		}
		c.apply("setRefs: [" + strings.Join(refs, ", ") + "]")
		whole := toJSON(c.reconcile().sent)
		c.remove("t5")
		c.want(whole, "TargetMissing", `Node "here/t5"`)
		if strings.Count(whole, ",") != n-1 {
			t.Errorf("Terraform gets %s", whole)
		}
	}
}

func TestAReplaceThatStopsTheObjectStillEmptiesAFieldWhoseReferenceWent(t *testing.T) {
	c := newCluster(t, "a=7")
	c.following = true
	c.apply("setRefs: [{name: a}]")
	c.reconcile()
	c.update("kubectl-replace", func(n *kinds.Node) {
		n.Annotations, n.Spec.ForProvider = nil, kinds.Fields{OneRef: &xpv2.NamespacedReference{Name: "b"}}
	})
	for range 2 {
		if c.reconcile().err == nil {
			t.Fatal("the object is not stopped")
		}
	}
	c.put("b=8")
	c.reconcile()
	if !record.Read(c.get()).Hides("spec.forProvider.set") {
		t.Error("late initialization would put the value back")
	}
}
