package persist_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/typedref/typedref/internal/live/session"
)

// declaring has the Ready targets a and b, whose lists are [7, 1007] and [9].
func declaring(t *testing.T) *cluster {
	c := newCluster(t, "a=7", "b=9")
	for _, target := range c.targets {
		target.SetConditions(xpv2.Available())
	}
	return c
}

// declare takes A and B for the targets.
func (c *cluster) declare(forProvider, references string) {
	c.references = strings.NewReplacer("A", "kind: Node, name: a", "B", "kind: Node, name: b").Replace(references)
	c.apply(forProvider)
}

func (c *cluster) wantDeclared(at string, values ...string) {
	c.t.Helper()
	o := c.reconcile()
	c.must(o.err)
	if got := o.declared["spec.forProvider."+at]; !slices.Equal(got, values) {
		c.t.Fatalf("%s gets %q, want %q", at, got, values)
	}
}

func TestEachMistakeInADeclaredReferenceHasAFix(t *testing.T) {
	t.Parallel()
	for _, m := range []struct{ wrong, says, from, to string }{
		{"{field: 'plain[', from: [{A}]}", "that is no path", "plain[", "plain"},
		{"{field: plian, from: [{A}]}", `did you mean "plain"?`, "plian", "plain"},
		{"{field: oneRef, from: [{A}]}", `has no argument "oneRef"`, "oneRef", "one"},
		{"{field: plain.x, from: [{A}]}", "end the path there", ".x", ""},
		{"{field: 'plains[0]', from: [{A}]}", "is filled whole", "[0]", ""},
		{"{field: rule.plain, from: [{A}]}", "as in rule[0].plain", "rule.plain", "'rule[0].plain'"},
		{"{field: 'rule[*].plain', from: [{A}]}", "write an index or a key for *", "*", "0"},
		{"{field: 'rule[2].plain', from: [{A}]}", "rule has 0 elements in forProvider", "2", "0"},
		{"{field: 'rule[0]', from: [{A}]}", "the field is a block", "[0]", "[0].plain"},
		{"{field: 'keys', from: [{A}]}", "as in keys[team]", "keys", "keys[team]"},
		{"{field: plain, from: [{A}, {B}]}", "from has 2 targets: keep one, or add a format", "]}", "], format: '%s%s'}"},
		{"{field: phrase, from: [{A}], format: '%d'}", "use %s or %q", "%d", "%q"},
		{"{field: phrase, from: [{A}], format: '%s%'}", "%% for a percent sign", "%'", "%%'"},
		{"{field: phrase, from: [{A}], format: '%s%s'}", "has 2 verbs, and from has 1 target", "%s%s", "%s"},
		{"{field: plains, from: [{A}, {B}], format: '%s%s'}", "give it one %s", "%s%s", "%s"},
		{"{field: plain, from: [{kind: Node}]}", "needs a name or a selector", "kind: Node", "A"},
		{"{field: plain, from: [{kind: Node.other, name: a}]}", "must be one of Node.example.org", "other", "example"},
		{"{field: plain, from: [{A, key: one}]}", "only a ConfigMap has a key", ", key: one", ""},
		{"{field: plain, from: [{kind: ConfigMap, name: a, attribute: id}]}", "name its key", "attribute", "key"},
		{"{field: plain, from: [{A, attribute: set}]}", "choose it by its index", "set", "'set[1]'"},
		{"{field: plain, from: [{A, attribute: 'sett[0]'}]}", `did you mean "set"?`, "sett", "set"},
		{"{field: plain, from: [{A, attribute: keys}]}", "is not a string, a number or a bool", "keys", "'set[0]'"},
		{"{field: 'keys[k]', from: [{A}]}, {field: keys.k, from: [{B}]}", "spec.references also fills", "keys.k", "keys.l"},
	} {
		t.Run(m.says, func(t *testing.T) {
			c := declaring(t)
			c.declare("", m.wrong)
			c.wantRefusal(m.says)
			c.declare("", strings.Replace(m.wrong, m.from, m.to, 1))
			o := c.reconcile()
			if o.err != nil || len(o.declared) == 0 {
				t.Errorf("after the fix: %v, with %v", o.err, o.declared)
			}
		})
	}
}

func TestADeclaredListTakesEveryElement(t *testing.T) {
	t.Parallel()
	c := declaring(t)
	c.declare("", "{field: plains, from: [{B}, {A, attribute: set}, {B}], format: '%s0'}")
	c.wantDeclared("plains", "90", "70", "10070", "90")
	if got := session.Marks(c.target("a")); len(got) != 1 {
		t.Errorf("the target has the marks %v", got)
	}
}

func TestAnEditedTargetCountsAtOnceAndAFaultTakesNothingAway(t *testing.T) {
	t.Parallel()
	c := declaring(t)
	c.declare("", "{field: plain, from: [{A}]}")
	c.wantDeclared("plain", "7")
	c.declare("", "{field: plain, from: [{B}]}")
	c.wantDeclared("plain", "9")

	c.unreadable = errors.New("the API server is away")
	c.wantDeclared("plain", "9")
	c.unreadable = nil
	c.remove("b")
	c.wantDeclared("plain", "9")
	c.wantParts(c.reconcile().condition.Message, "spec.forProvider.plain: ", "keeps 9")
}
