package persist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/live/session"
)

func (c *cluster) wantTexts(want ...string) {
	c.t.Helper()
	c.must(c.reconcile().err)
	got := slices.Sorted(slices.Values(session.ResolvedTexts(c.get())))
	if !slices.Equal(got, want) {
		c.t.Errorf("the resolved texts are %q, want %q", got, want)
	}
}

func TestResolvedTextsAreThoseOfEveryReferenceAndNoLiteral(t *testing.T) {
	c := newCluster(t, "a=1", "b=2", "c=3", "d=4", "e=${x}", "f=6")
	c.apply(`oneRef: {name: a}, more: [100], moreRefs: [{name: b}], keys: {mine: 101}, keysRefs: {k: {name: c}},
		set: [102], setRefs: [{name: a}], textRef: {name: f, key: id}, rule: [{joinRefs: [{name: d}, {name: e}]}]`)
	c.wantTexts("1", "2", "3", "4+${x}", "6")

	c.apply("one: 103, more: [100], keys: {mine: 101}")
	c.wantTexts("6") // It is not followed, and so outlives its reference.
}

func TestResolvedTextsIncludeOneTooLongForTheRecord(t *testing.T) {
	long := strings.Repeat("${x}", 1<<10)
	c := newCluster(t, fmt.Sprint("a=", long))
	c.apply("joinRefs: [{name: a}]")
	c.wantTexts(long)
}
