package decide

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
)

// A Shape is how references fill a field.
type Shape int

// The shapes. A Map has no references itself: each of its keys is a Key.
const (
	One Shape = iota
	List
	Set
	Join
	Append
	Map
	Key
)

// A Field is one place in an object, with its values as text.
type Field struct {
	At string
	// Place is At without the indices of lists. They differ inside a list of blocks.
	Place     string
	Shape     Shape
	Separator string
	// Values are those in the spec, so an Append's are its literals.
	Values   []string
	Refs     []Ref
	Selector *Selector
	// Fingerprint is set for an Append whose record is of version 1.
	Fingerprint string
	Lookup      Lookup

	// Item is set for one target of spec.references. That is a One or a List whose values are only in the record.
	Item string
	// Formatted is set when those become part of a text, and Unseen when status does not show the field.
	Formatted, Unseen bool
}

// A Target names an object as a reference does. Kind and Namespace may be empty,
// and only a ConfigMap has a Key.
type Target struct {
	Kind, Namespace, Name, Key string
}

func (t Target) String() string {
	if t.Key != "" {
		return t.Kind + "/" + t.Namespace + "/" + t.Name + "/" + t.Key
	}
	return t.Kind + "/" + t.Namespace + "/" + t.Name
}

// ParseTarget undoes String.
func ParseTarget(text string) (t Target) {
	t.Kind, text, _ = strings.Cut(text, "/")
	t.Namespace, text, _ = strings.Cut(text, "/")
	t.Name, t.Key, _ = strings.Cut(text, "/")
	return t
}

// A Policy is Crossplane's. Pinned is an IfNotPresent that the user wrote.
type Policy struct {
	Always, Pinned, Optional bool
}

// A Ref is a reference.
type Ref struct {
	Target
	Policy
}

// A Selector chooses targets by their labels.
type Selector struct {
	Kind, Namespace, Key string
	Labels               map[string]string
	SameController       bool
	Policy
}

func (s *Selector) words() []string {
	if s == nil {
		return nil
	}
	words := []string{"selector", s.Kind, s.Namespace, strconv.FormatBool(s.SameController)}
	if s.Key != "" {
		words = append(words, s.Key)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
		words = append(words, key, s.Labels[key])
	}
	return words
}

// An Urgency is why a target is read.
type Urgency int

// The urgencies.
const (
	// Checking is only to report.
	Checking Urgency = iota
	// Following may change a value, but the field can go on without.
	Following
	// Moving follows an edit.
	Moving
	// Waiting is for a field that cannot go on.
	Waiting
)

// A Lookup reads a field's targets.
type Lookup interface {
	Get(Target, Urgency) Found
	// Select returns the selector's live matches, in the field's order, or one
	// Missing that says why there are none. For One it returns only the best.
	Select(Preference, Urgency) []Found
	// Ordered puts targets in the order that Select does.
	Ordered([]Found) []Found
	// PassedOver returns the values of the targets that are there, and that the selector has let go of.
	PassedOver(Urgency) []string
	// Describe names a target in a message.
	Describe(Target) string
	// RefsAt is the path of the field's references, or "" when it is not known.
	RefsAt() string
}

// A Preference is for a selector of one value. The best match is the one that gives the first
// of Values that any does, or else Target, or else the first by name.
type Preference struct {
	Values []string
	Target Target
}

// A Result is what came of reading a target.
type Result int

// The results.
const (
	Gives Result = iota
	// Unready has a value, but its reference waits for Ready.
	Unready
	// Missing is not there or has no value yet. Only this can be optional.
	Missing
	// Unfit has a value that the field cannot hold.
	Unfit
	// Unreadable shows nothing about the target.
	Unreadable
)

// Found is one target.
type Found struct {
	Target
	Result Result
	// Values has one value, or every element of a list.
	Values []string
	// Err says why the Result is not Gives.
	Err error
	// Unselected is set by Get when the field's selector would pass it over, and
	// Doomed when it is being deleted at the vendor.
	Unselected, Doomed bool
}

// Facts are what else the object shows. They are slow, so they are asked last.
type Facts interface {
	Owner(at string) owner.Owner
	HasResolver() bool
	ResolverAlone(at string) bool
	Declares(at string) bool
	AppliedElements(at string) []string
	Observed() bool
	Vendor(at string) []string
	VendorAnywhere(at string) []string
}

// A Mode is what holds for all of an object's fields.
type Mode struct {
	Facts Facts
	// Follow moves values with their references and targets. With Forced, the
	// object itself asks for that, so nothing is held back.
	Follow, Forced bool
	// Arriving is set when typedref, or following by default, is new to the
	// object. What is stale by then is reported and stays.
	Arriving bool
	Refresh  bool
	// Check also reads the targets of settled fields, to report on them.
	Check bool
	// Bare is for a resolver that stores each write over the last, which would
	// fight a record of plain fields. Those then behave as in Crossplane.
	Bare bool
	// Record, when it is sealed, has every value that was resolved.
	Record record.State
	// New is set while the spec is as it was created.
	New bool
	// Referenced has the fields that had references before the record was lost.
	Referenced []string
	// Replaced is set when the spec is a manifest's, and has nothing that was resolved.
	Replaced bool
	// Recovering is set when only the vendor knows what the fields held.
	Recovering bool
	// Idle is set for an object that sends no updates, such as one that is paused.
	Idle bool
	Now  time.Time
}

// A Verdict is what to do with one field.
type Verdict struct {
	// Write replaces the field's values, and Rechoose its references, which only a Bare
	// resolver fills. Beside an Err, they only put back what a re-apply has taken out.
	Write, Rechoose bool
	Values          []string
	Chosen          []Target
	// Entry is for the record, unless it has no At.
	Entry record.Entry
	// Held has the targets whose values the field had by the record.
	Held []string
	// Literal is set for values that are the user's.
	Literal bool
	// Err stops the object. Unread is set when it is about a target that cannot be read.
	Err     error
	Unread  bool
	Finding Finding
}

func (f *Field) inList() bool {
	return f.At != f.Place && f.Item == ""
}

// tracksEdits is set for the shapes whose values always go with their references.
func (f *Field) tracksEdits() bool {
	return f.isRecordedOnly() || f.Shape == Key
}

// isRecordedOnly is set when the spec never has the resolved values.
func (f *Field) isRecordedOnly() bool {
	return f.Shape == Append || f.Item != ""
}

// shaped makes the field's values of its targets'.
func (f *Field) shaped(values []string) []string {
	switch {
	case f.Shape == Join && len(values) > 1:
		return []string{strings.Join(values, f.Separator)}
	case (f.Shape == Set || f.Shape == Append) && len(values) > 1:
		seen := make(map[string]bool, len(values))
		return slices.DeleteFunc(slices.Clone(values), func(v string) bool {
			repeated := seen[v]
			seen[v] = true
			return repeated
		})
	}
	return values
}

// parts undoes shaped, as far as that can be done.
func (f *Field) parts(values []string) (parts []string) {
	if f.Formatted {
		return nil
	}
	if f.Shape != Join || f.Separator == "" {
		return values
	}
	for _, joined := range values {
		parts = append(parts, strings.Split(joined, f.Separator)...)
	}
	return parts
}

// ordered puts the values of a set in one order, so that they can be compared.
func (f *Field) ordered(values []string) []string {
	if f.Shape == Set && !slices.IsSorted(values) {
		return slices.Sorted(slices.Values(values))
	}
	return values
}

func (f *Field) same(a, b []string) bool {
	return slices.Equal(a, b) || slices.Equal(f.ordered(a), f.ordered(b))
}

// without returns the values that are not among others.
func without(values, others []string) []string {
	if len(values) == 0 {
		return nil
	}
	among := make(map[string]bool, len(others))
	for _, v := range others {
		among[v] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(v string) bool { return among[v] })
}

func targetsOf(refs []Ref) []string {
	texts := make([]string, len(refs))
	for i, r := range refs {
		texts[i] = r.String()
	}
	return texts
}
