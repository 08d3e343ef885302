package safety

import (
	"sync"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

func TestSafety(t *testing.T) {
	b, direct := generate(t, rig.Path(), "safety"), generateDirect(t)
	t.Run("upjet", func(t *testing.T) {
		withstands(t, b)
		t.Run("upgraded", func(t *testing.T) { upgraded(t, b) })
	})
	t.Run("direct", func(t *testing.T) {
		withstands(t, direct)
		t.Run("switched", func(t *testing.T) { switched(t, b, direct) })
	})
}

func withstands(t *testing.T, b build) {
	t.Run("running", func(t *testing.T) {
		w := start(t, b)
		w.CollectGarbage(t)
		var cases sync.WaitGroup
		for title, run := range map[string]func(site){
			"text":        textStaysText,
			"given text":  givenTextStaysText,
			"secrets":     secretsAreWaitedForAndHidden,
			"credentials": credentialsWakeAndAreHidden,
			"first":       initialSecretIsNeededOnlyToCreate,
			"empties":     emptyCollectionsArrive,
			"zeros":       forProviderWinsOverInitProvider,
			"conflicts":   lateInitializationAvoidsConflicts,
			"loop":        updatesWithoutEffectBackOff,
			"events":      updatesSayWhatTheyChange,
			"replacement": followingNeverReplaces,
		} {
			cases.Go(func() { w.each(t, title, paths(), run) })
		}
		cases.Go(func() { w.each(t, "namespace", []path{{"Login", false}, {"Seat", false}}, namespaceIsDeleted) })
		cases.Go(func() {
			w.each(t, "identity", []path{{"Ownedlogin", true}, {"Ownedlogin", false}}, followingNeverNamesAnother)
		})
		if b.direct {
			cases.Go(func() { w.each(t, "spelling", []path{{"Seat", false}}, anotherSpellingOfItsNameKeepsTheState) })
		}
		cases.Wait()
		w.provider.ShowsNoSecret(t)
	})
	t.Run("terminated", func(t *testing.T) { terminatedWhileCreating(t, start(t, b)) })
	t.Run("killed", func(t *testing.T) { killedWhileCreating(t, start(t, b)) })
	t.Run("down", func(t *testing.T) { changedWhileDown(t, start(t, b)) })
}
