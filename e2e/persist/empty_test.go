package persist

import (
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

func TestEmptyListsAndMaps(t *testing.T) {
	cases := map[string]func(node){}
	inEachWay(cases, "beside a reference in a block", func(n node, flags ...string) {
		// The second time, the value is put back from the record.
		for range 2 {
			n.apply("set: [], rule: [{oneRef: {name: a}, set: [], keys: {}, rule: [{each: []}]}, {rule: []}]", flags...)
			n.resolve()
			n.expect("set=[]", "keys=", "rule[0].one=7", "rule[0].set=[]", "rule[0].keys={}", "rule[0].each=")
			n.expect(`rule[0].rule=[{"each":[]}]`, `rule[1]={"rule":[]}`)

			version := n.Get(n.t).GetResourceVersion()
			if n.resolve().ResourceVersion != version {
				n.t.Error("a settled object was written")
			}
		}
	})
	inEachWay(cases, "with references of their own", func(n node, flags ...string) {
		const fields = "set: [], setRefs: [{name: a}], more: [], moreRefs: [{name: a}], keys: {}, keysRefs: {k: {name: a}}"
		for range 2 {
			n.apply(fields+", rule: [{"+fields+"}]", flags...)
			sent, err := n.resolve().Sent()
			rig.Must(n.t, err)
			n.expect("set=[7]", "more=[]", `keys={"k":7}`, "rule[0].set=[7]", "rule[0].more=[]", `rule[0].keys={"k":7}`)
			if len(sent.More) != 1 || len(sent.Rule[0].More) != 1 {
				n.t.Errorf("Terraform gets %v and %v", sent.More, sent.Rule[0].More)
			}
		}

		n.apply("set: [], more: [], keys: {}", flags...)
		n.resolve()
		n.expect("set=[]", "more=[]", "keys={}")
	})
	inEachWay(cases, "none is left behind", func(n node, flags ...string) {
		n.apply("setRefs: [{name: a}], keysRefs: {k: {name: a}}", flags...)
		n.Patch(n.t, `{"metadata":{"annotations":{"typedref.github.io/follow":"true"}}}`)
		n.resolve()
		n.expect("set=[7]", `keys={"k":7}`)

		n.apply("note: x", flags...)
		n.resolve()
		n.expect("set=", "keys=")
	})
	inEachWay(cases, "none is left after a literal key", func(n node, flags ...string) {
		for _, forProvider := range []string{"keysRefs: {k: {name: a}}", "keys: {mine: 1}", "note: x"} {
			n.apply(forProvider, flags...)
			n.resolve()
		}
		n.expect("keys=")
	})
	runNodes(t, cases)
}
