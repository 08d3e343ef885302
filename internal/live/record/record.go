// Package record is the one memory of where an object's values came from.
//
// It is kept in an annotation, sealed with the object's namespace and name. One
// that was edited, or copied from another object, therefore reads as lost, which
// costs a look-up and never a wrong value. The seal is a checksum and no
// signature: whoever may edit the annotation may edit the spec too.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/typedref/typedref/internal/object"
)

// Annotation is stored in clusters, so its format can only grow.
const Annotation = "typedref.github.io/resolved"

const version = 2

// A Record is the annotation's content.
type Record struct {
	Fields []Entry `json:"fields,omitempty"`
	// Lists is what a resolver that typedref did not write has added inside each
	// list of blocks, by JSON pointer.
	Lists map[string]Filling `json:"lists,omitempty"`
	// Refresh is a digest of the last refresh annotation that was acted on.
	Refresh string `json:"refresh,omitempty"`
	// Follows is set once the provider has followed references by default.
	Follows bool `json:"follows,omitempty"`
	// Provisional is set while the values were resolved without a look at the vendor,
	// which may have the object from before a restore. No update is sent meanwhile.
	Provisional bool `json:"provisional,omitempty"`
	// Left has values that fields have lost, and that the vendor may still have.
	Left []Left `json:"left,omitempty"`

	State State `json:"-"`
}

// A Left is what one target gave. Place is a path without the indices of its lists.
type Left struct {
	Place  string   `json:"place"`
	Target string   `json:"target"`
	Values []string `json:"values"`
	// Declared is set for a target of spec.references, which has its kind with the whole group.
	Declared bool `json:"declared,omitempty"`
}

// A State says how far a Record can be believed.
type State int

// The states.
const (
	// Lost is a record that is absent, damaged or another object's.
	Lost State = iota
	// Version1 was read from the annotations of that version, which have no seal.
	Version1
	Sealed
)

// An Origin says who put a value in a field.
type Origin string

// The origins.
const (
	Resolved Origin = ""
	Literal  Origin = "literal"
	// Unproven is left alone like a literal, until a target gives the same.
	Unproven Origin = "unproven"
)

// An Entry is about one field, or one key of a map.
type Entry struct {
	// At is a path such as spec.forProvider.rule[0].owners["web"].
	At string `json:"at"`
	// Item is set for one target of spec.references, and Formatted if its value becomes part of a text.
	Item      string `json:"item,omitempty"`
	Formatted bool   `json:"formatted,omitempty"`
	// Asks is a digest of the references or the selector that gave Values.
	Asks   string   `json:"asks,omitempty"`
	Values []string `json:"values,omitempty"`
	// Targets, when known, gave Values. Each is kind/namespace/name, and then /key
	// for a ConfigMap.
	Targets []string `json:"targets,omitempty"`
	Counts  Counts   `json:"counts,omitempty"`
	// Sum, a digest of the field, stands in for the long Values of one target, which the spec holds.
	Sum string `json:"sum,omitempty"`
	// Picked is a selector's choice, when it is not known which target gave which value.
	Picked []string `json:"picked,omitempty"`
	// Selects is a digest of an appended list's selector, which gave all but the first Named of Targets.
	Selects string `json:"selects,omitempty"`
	Named   int    `json:"named,omitempty"`
	// Astray has the chosen targets that the selector no longer finds.
	Astray map[string]Deadline `json:"astray,omitempty"`
	// Chosen is only read. It is a digest of the references in which a selector stored its choice.
	Chosen string `json:"chosen,omitempty"`
	Origin Origin `json:"origin,omitempty"`
	// Appended values are nowhere but here.
	Appended bool `json:"appended,omitempty"`
	// Partial is set while an optional target is skipped.
	Partial bool `json:"partial,omitempty"`
	// Stale is a digest of a change that predates following, and is not followed.
	Stale string `json:"stale,omitempty"`
	// Emptied is set once references have stopped giving values, and Removed has
	// some of the last. Late initialization would make literals of them.
	Emptied bool     `json:"emptied,omitempty"`
	Removed []string `json:"removed,omitempty"`

	// Before is the entry as it was until following last moved it. The connector sets Undo if the
	// vendor cannot take that move, and Refused is then a digest of it.
	Before  *Entry `json:"before,omitempty"`
	Undo    bool   `json:"undo,omitempty"`
	Refused string `json:"refused,omitempty"`

	// Fingerprint is version 1's form of Asks, for an appended list.
	Fingerprint string `json:"-"`
}

// A Deadline is when a target's value is to leave, in seconds since 1970.
type Deadline int64

// The deadlines that are no time.
const (
	Never Deadline = iota
	Passed
)

// Deadlines returns those that are a time.
func (r Record) Deadlines() (all []time.Time) {
	for _, e := range r.Fields {
		for _, d := range e.Astray {
			if d > Passed {
				all = append(all, time.Unix(int64(d), 0))
			}
		}
	}
	return all
}

// Item returns the entry of a target of spec.references, or nil.
func (r Record) Item(at, id string) *Entry {
	if i := slices.IndexFunc(r.Fields, func(e Entry) bool { return e.At == at && e.Item == id }); i >= 0 {
		return &r.Fields[i]
	}
	return nil
}

// Key tells the entries of a record apart.
func (e *Entry) Key() [2]string {
	return [2]string{e.At, e.Item}
}

// HasResolved reports whether the entry stands for values that references gave.
func (e *Entry) HasResolved() bool {
	return e.Origin == Resolved && (len(e.Values) > 0 || e.Sum != "")
}

// IsKey reports whether the entry is about a key of a map that has references of its own.
func (e *Entry) IsKey() bool {
	return e.Item == "" && strings.HasSuffix(e.At, `"]`)
}

// From returns the values that a target gave, or nil when they are not known.
func (e *Entry) From(target string) []string {
	if i := slices.Index(e.Targets, target); i >= 0 {
		return e.Counts.Of(e.Values, i)
	}
	return nil
}

// Counts says how many values each target gave. Those past its end gave one.
type Counts []int

// Of returns the values of target i, or nil when the counts do not fit.
func (c Counts) Of(values []string, i int) []string {
	start, n := i, 1
	for _, count := range c[:min(i, len(c))] {
		start += count - 1
	}
	if i < len(c) {
		n = c[i]
	}
	if start < 0 || n < 1 || n > len(values)-start {
		return nil
	}
	return values[start : start+n]
}

// A Filling is what was added inside one list.
type Filling struct {
	// Written is a digest of the list as the user wrote it.
	Written string `json:"written"`
	// Values are the added fields, by JSON pointer from the list.
	Values map[string]json.RawMessage `json:"values"`
}

// Digest is a short checksum of some texts, and "" for none.
func Digest(texts ...string) string {
	if len(texts) == 0 {
		return ""
	}
	size := 0
	for _, t := range texts {
		size += len(t) + 8
	}
	all := make([]byte, 0, size)
	for _, t := range texts {
		all = append(append(strconv.AppendInt(all, int64(len(t)), 10), ':'), t...)
	}
	sum := sha256.Sum256(all)
	return hex.EncodeToString(sum[:8])
}

// KeyAt is the path of a map's key.
func KeyAt(at, key string) string {
	return at + object.Path{object.Key(key)}.Quoted()
}

// Hides reports whether late initialization must leave a top-level field alone.
func (r Record) Hides(at string) bool {
	for _, e := range r.Fields {
		if rest, ok := strings.CutPrefix(e.At, at); ok && ((rest == "" && (e.Appended || e.Emptied)) || strings.HasPrefix(rest, `["`)) {
			return true
		}
	}
	return false
}
