package decide

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
)

func TestEachShapeIsFilled(t *testing.T) {
	for shape, want := range map[Shape][]string{List: {"2", "1", "2"}, Set: {"2", "1"}, Join: {"2+1+2"}} {
		newWorld(t, shape, "b", "a", "b").want(Agrees, want...)
	}
	newWorld(t, One, "b").want(Agrees, "2")
}

func TestAppendedValuesAreOnlyInTheRecord(t *testing.T) {
	w := newWorld(t, Append, "a", "b")
	w.field.Values = []string{"9"}
	w.want(Agrees, "9")

	w.referTo("b")
	w.want(Agrees, "9")
	if got := w.record.Fields[0].Values; !slices.Equal(got, []string{"2"}) {
		t.Errorf("the record has %q after a reference was removed", got)
	}
}

func TestAChangeIsReportedOrFollowed(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*world)
		reported Reason
		followed Reason
		moved    []string
	}{
		"the target's value":     {func(w *world) { w.targets["a"] = "7" }, TargetChanged, Agrees, []string{"7"}},
		"the reference":          {func(w *world) { w.referTo("b") }, ReferenceChanged, Agrees, []string{"2"}},
		"a removed reference":    {func(w *world) { w.referTo() }, ReferenceChanged, "", nil},
		"a missing target":       {func(w *world) { delete(w.targets, "a") }, TargetMissing, TargetMissing, []string{"1"}},
		"a target past our view": {func(w *world) { w.unreadable = true }, TargetUnreadable, TargetUnreadable, []string{"1"}},
	} {
		t.Run(name, func(t *testing.T) {
			staying, following := newWorld(t, One, "a"), newWorld(t, One, "a")
			following.mode.Follow = true
			for _, w := range []*world{staying, following} {
				w.want(Agrees, "1")
				c.change(w)
			}
			staying.want(c.reported, "1")
			following.want(c.followed, c.moved...)
		})
	}
}

func TestOnlyARequiredTargetStopsTheObject(t *testing.T) {
	w := newWorld(t, List, "a", "absent")
	if v := w.decide(); v.Err == nil || v.Write {
		t.Errorf("a missing target gave %+v", v)
	}

	w.field.Refs[1].Optional = true
	w.want(Agrees, "1")
}

func TestALiteralIsNeverMoved(t *testing.T) {
	w := newWorld(t, One, "a")
	w.field.Values, w.setBy = []string{"9"}, owner.Declared
	w.mode.Follow, w.mode.Refresh = true, true
	w.want(HiddenByLiteral, "9")
}

func TestAPinnedFieldMovesOnlyOnARefresh(t *testing.T) {
	w := newWorld(t, One, "a")
	w.mode.Follow, w.field.Refs[0].Pinned = true, true
	w.want(Agrees, "1")

	w.targets["a"] = "7"
	w.want(TargetChanged, "1")

	w.mode.Refresh = true
	w.want(Agrees, "7")
}

func TestWhatWasStaleBeforeFollowingStays(t *testing.T) {
	w := newWorld(t, One, "a")
	w.want(Agrees, "1")
	w.targets["a"] = "7"

	w.mode.Follow, w.mode.Arriving = true, true
	w.want(TargetChanged, "1")
	w.mode.Arriving = false
	w.want(TargetChanged, "1")

	w.targets["a"] = "8"
	w.want(Agrees, "8")
}

func TestAQuietResolverReadsNothingForAResolvedField(t *testing.T) {
	w := newWorld(t, One, "a")
	w.mode.Check = false
	w.want("", "1")
	w.want("", "1")
	if w.reads != 1 {
		t.Errorf("two decisions read the target %d times", w.reads)
	}
}

func TestASelectorOfOneValueKeepsItsChoice(t *testing.T) {
	w := newWorld(t, One)
	w.mode.Follow, w.field.Selector = true, &Selector{}
	w.unselected["a"] = true
	w.want(Agrees, "2")

	w.unselected["a"] = false
	w.want(Agrees, "2")
}

func TestASelectedValueLeavesOnlyAfterTheGrace(t *testing.T) {
	w := newWorld(t, Set)
	w.mode.Follow, w.field.Selector = true, &Selector{}
	w.want(Agrees, "1", "2")

	w.unselected["a"] = true
	w.want(TargetMissing, "1", "2")
	w.mode.Now = w.mode.Now.Add(Grace - time.Second)
	w.want(TargetMissing, "1", "2")
	w.mode.Now = w.mode.Now.Add(time.Second)
	w.want(Agrees, "2")

	// A target that is gone may come back from a backup.
	delete(w.targets, "b")
	w.mode.Now = w.mode.Now.Add(time.Hour)
	w.want(TargetMissing, "2")
}

func TestARestoreWaitsForTheVendorsValues(t *testing.T) {
	w := newWorld(t, Set)
	w.mode.Follow, w.mode.Recovering, w.field.Selector = true, true, &Selector{}
	w.vendor = []string{"1", "2", "3"}
	if err := w.decide().Err; err == nil || !strings.Contains(err.Error(), "the vendor has 3,") {
		t.Fatalf("got %v", err)
	}

	w.targets["c"] = "3"
	w.want(Agrees, "1", "2", "3")
}

func TestAMoveThatTheConnectorRefusesIsTakenBack(t *testing.T) {
	w := newWorld(t, One, "a")
	w.mode.Follow, w.vendor = true, []string{"1"}
	w.want(Agrees, "1")
	w.targets["a"] = "7"
	w.want(Agrees, "7")
	if !Pending(&w.record.Fields[0], w) {
		t.Error("the move is not pending, although the vendor lacks it")
	}

	w.record.Fields[0].Undo = true
	w.want(Immovable, "1")
	w.want(Immovable, "1")
}

func TestAnEmptiedFieldIsWatchedUntilTheVendorLetsGo(t *testing.T) {
	w := newWorld(t, Set, "a")
	w.mode.Follow, w.vendor = true, []string{"1"}
	w.want(Agrees, "1")

	w.referTo()
	w.want(Removing)
	if len(w.record.Left) != 1 {
		t.Errorf("the target is not held: %+v", w.record.Left)
	}

	w.vendor = []string{}
	w.want("")
	if len(w.record.Left) != 0 {
		t.Errorf("the target is still held: %+v", w.record.Left)
	}
}

func TestARoundedValueIsRestoredOrRefused(t *testing.T) {
	const exact, rounded = "9007199254740993", "9007199254740992"
	w := newWorld(t, One, "a")
	w.targets["a"] = exact
	w.want(Agrees, exact)

	w.field.Values, w.setBy = []string{rounded}, owner.Editor
	w.want(Agrees, exact)

	w.field.Values, w.setBy = []string{rounded}, owner.Updater
	if err := w.decide().Err; err == nil || !strings.Contains(err.Error(), "a tool may have rounded it") {
		t.Errorf("got %v", err)
	}
}

func TestAValueGoesWithItsBlock(t *testing.T) {
	w := newWorld(t, One)
	blocks := func(targets ...string) (fields []Field) {
		for i, name := range targets {
			f := Field{At: []string{"spec.rule[0].id", "spec.rule[1].id"}[i], Place: "spec.rule[].id", Lookup: w}
			f.Refs = []Ref{{Target: Target{Name: name}}}
			fields = append(fields, f)
		}
		return fields
	}
	first, _ := Object(blocks("a", "b"), record.Record{}, w.mode)

	// An apply swaps the blocks and takes their values out, while the targets are gone.
	w.targets, w.setBy = nil, owner.Applier
	swapped, _ := Object(blocks("b", "a"), record.Record{Fields: []record.Entry{first[0].Entry, first[1].Entry}}, w.mode)
	if got := slices.Concat(swapped[0].Values, swapped[1].Values); !slices.Equal(got, []string{"2", "1"}) {
		t.Errorf("the blocks got %q", got)
	}
}
