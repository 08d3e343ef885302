package persist

import "testing"

func (n node) expectReason(want string) {
	n.t.Helper()
	got := n.resolve().GetCondition("References")
	if string(got.Reason) != want {
		n.t.Fatalf("the condition is %+v, want the reason %s", got, want)
	}
}

func TestWhatAnApplyLeaves(t *testing.T) {
	cases := map[string]func(node){}
	inEachWay(cases, "the choice of a removed selector", func(n node, flags ...string) {
		n.apply("oneSelector: {matchLabels: {team: red}}", flags...)
		n.expectReason("Resolved")
		n.apply("note: x", flags...)
		n.expectReason("ReferenceChanged")
		n.apply("oneRef: {name: a}", flags...)
		n.expectReason("Resolved")
		n.expect("one=7")
	})
	// This is why docs/reference/limits.md has the case.
	cases["no trace of a literal that equals the resolved value"] = func(n node) {
		n.apply("rule: [{oneRef: {name: a}}]", "--server-side")
		resolved := n.resolve().ResourceVersion
		n.apply("rule: [{one: 7, oneRef: {name: a}}]", "--server-side")
		if n.Get(n.t).GetResourceVersion() != resolved {
			n.t.Error("the apply changed the object, so a provider can tell")
		}
	}
	runNodes(t, cases)
}
