package guess

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Points are log-odds against "the field is no reference", which has none.
const (
	// How the field is named.
	forID         = 1.5  // disk_id, disk_arn
	forLabel      = -0.5 // disk_name
	forNoKey      = -1.5 // disk
	forPlainValue = -4.0 // policy, where it is seldom a policy's name
	forBlockStem  = -1.5 // disk { id }

	// How well the kind's name fits.
	forWholeName   = 3.0  // The field and its surroundings hold all its words.
	perFieldWord   = 2.0  // Each word after the first that the field holds.
	perBlockWord   = 1.5  // Each word that a block holds.
	perMissingWord = -0.8 // Each word that nothing holds.
	perQualifier   = -0.3 // Each word of the field that the kind lacks.
	forInitials    = -1.5
	forInnerMatch  = -4.0 // The stem is not the end of the kind's name.

	// Where the kind stands.
	forFamily     = 2.5
	perSharedWord = 0.7
	forAncestor   = 1.0
	forVersion    = 0.5
	perLogUser    = 0.9
	perLogChild   = 0.4
	forLink       = -5.0 // It takes the same field: it uses the thing too.

	// What the kind can give.
	forOwnKey     = 0.7
	forAssumedKey = -1.5

	// Evidence other than the kind's name.
	forNickname = 3.5
	forOwner    = 2.0
	forExport   = 0.0
)

// A match is a kind that a field may point at.
type match struct {
	kind   *kind
	source source
	points float64
	rule   rule
	// stem is the part of the field's name that led to the kind.
	stem words
}

type rule int

const (
	byName rule = iota
	byBlock
	byInitials
	byNickname
	byOwner
	byExport
)

// matches returns each kind that the field of k may point at, once.
func (c *Catalog) matches(k *kind, f *field) []match {
	if k.isOwnKey(f) {
		return nil
	}
	var out []match
	at := map[*kind]int{}
	add := func(m match, ok bool) {
		switch i, seen := at[m.kind]; {
		case !ok:
		case !seen:
			at[m.kind], out = len(out), append(out, m)
		case m.points > out[i].points:
			out[i] = m
		}
	}
	for _, r := range f.readings {
		for n := 1; n <= len(r.stem); n++ {
			tail := r.stem[len(r.stem)-n:]
			for _, s := range c.spans[tail.joined()] {
				add(named(k, f, r, n, s))
			}
			if n == 1 || n > 3 {
				continue
			}
			for _, s := range c.spans[tail.initials()] {
				if s.to == len(s.kind.words) && s.to == s.from+1 && (len(r.key) > 0 || n == len(r.stem)) {
					m, ok := named(k, f, r, n, s)
					m.points, m.rule = m.points+forInitials, byInitials
					add(m, ok)
				}
			}
		}
		add(c.nicknamed(k, f, r))
		add(c.exported(k, f, r))
	}
	add(k.owner(f))
	return out
}

// isOwnKey reports whether the field names its own resource, as cluster_name
// does in a cluster. A required ID is another's: a resource cannot need itself.
func (k *kind) isOwnKey(f *field) bool {
	return len(f.blocks) == 0 && !f.Many && slices.ContainsFunc(f.readings, func(r reading) bool {
		return len(r.key) <= 1 && k.words.endsWith(r.stem) && !k.isLinkTo(r)
	})
}

// isLinkTo reports whether k ends in the stem only because it joins something
// to it, as server_network does: then it has a parent, and takes the stem's key.
func (k *kind) isLinkTo(r reading) bool {
	return len(k.words) > len(r.stem) && (r.identifies() || k.parent != nil)
}

// named scores a kind whose span is spelt by the last n words of the stem.
func named(k *kind, f *field, r reading, n int, s span) (match, bool) {
	t := s.kind
	qualifiers := r.stem[:len(r.stem)-n]
	inner := s.to < len(t.words)
	if inner && (len(r.key) == 0 && !f.Many || len(t.words)-s.to > 2 || r.vague()) {
		return match{}, false
	}
	// Only a qualifier tells another of the same kind from the resource itself.
	if t == k && (inner || f.Required && len(f.blocks) == 0 || len(qualifiers) == 0 && len(f.blocks) == 0) {
		return match{}, false
	}
	src, ok := t.sourceFor(f, r)
	if !ok {
		return match{}, false
	}
	m := match{kind: t, source: src, stem: r.stem[len(qualifiers):]}
	m.points = r.points(f, n) + src.points() + t.standing(k) + fit(k, f, qualifiers, s) + perFieldWord*float64(min(n, s.to-s.from)-1)
	if inner {
		m.points += forInnerMatch
	}
	if t != k && t.takes(m.stem) {
		m.points += forLink
	}
	if r.fromBlock {
		m.rule = byBlock
	}
	return m, true
}

func (r reading) points(f *field, matched int) float64 {
	points := forLabel
	switch {
	case r.identifies():
		points = forID
	case len(r.key) == 0:
		points = forNoKey
		if f.Number && f.Many {
			points = forID // Hardly anything else is a set of numbers with such a name.
		}
	}
	if matched == 1 && !r.identifies() && isPlainValue(r.stem.last()) && (len(r.key) == 0 || r.fromBlock || r.vague()) {
		points += forPlainValue
	}
	if r.fromBlock {
		points += forBlockStem
	}
	return points
}

func (s source) points() float64 {
	switch {
	case s.own:
		return forOwnKey
	case s.assumed:
		return forAssumedKey
	}
	return 0
}

// fit looks for the words that come before the span in the kind's name.
func fit(k *kind, f *field, qualifiers words, s span) float64 {
	var points float64
	missing, unused := 0, len(qualifiers)
	for _, word := range s.kind.words[:s.from] {
		switch {
		case qualifiers.mentions(word):
			points += perFieldWord
			unused--
		case slices.ContainsFunc(f.blocks, func(b words) bool { return b.mentions(word) }) && !k.words.mentions(word):
			points += perBlockWord
		case !k.words.mentions(word):
			missing++
		}
	}
	if missing == 0 {
		points += forWholeName
	}
	return points + perMissingWord*float64(missing+len(s.kind.words)-s.to) + perQualifier*float64(max(unused, 0))
}

// standing is how likely the kind is to be pointed at from k, whatever the field.
func (k *kind) standing(from *kind) float64 {
	points := perLogUser*math.Log1p(float64(k.users)) + perLogChild*math.Log1p(float64(k.children))
	if shared := k.words.sharedPrefix(from.words); shared > 0 {
		points += forFamily + perSharedWord*float64(min(shared, 3)-1)
	}
	if from.descendsFrom(k) {
		points += forAncestor
	}
	if k.version != from.version {
		points -= forVersion
	}
	return points
}

// takes reports whether the kind is itself given the key of a stem, which it
// would have no need of if it were the thing that the stem names.
func (k *kind) takes(stem words) bool {
	return slices.ContainsFunc(k.attributes, func(a *field) bool {
		return a.Input && !a.Computed && slices.ContainsFunc(a.readings, func(r reading) bool {
			return len(r.key) == 1 && r.identifies() && slices.Equal(r.stem, stem) && (k.parent != nil || !k.words.endsWith(stem))
		})
	})
}

// exported matches a field with the one kind that computes a value of its name.
func (c *Catalog) exported(k *kind, f *field, r reading) (match, bool) {
	name := slices.Concat(r.stem, r.key)
	kinds := c.exporters[name.joined()]
	if len(r.key) != 1 || r.fromBlock || r.vague() || len(kinds) != 1 || kinds[0] == k {
		return match{}, false
	}
	t, a := kinds[0], kinds[0].attribute(name...)
	if a == nil || f.Number && !a.Number {
		return match{}, false
	}
	return match{kind: t, source: source{attribute: a.name}, points: forExport + t.standing(k)/2 - 1, rule: byExport, stem: r.stem}, true
}

func (m match) reason(k *kind, f *field) string {
	stem := strings.Join(m.stem, " ")
	var why string
	switch m.rule {
	case byName:
		why = fmt.Sprintf("the field names %q", stem)
	case byBlock:
		why = fmt.Sprintf("its block names %q", stem)
	case byInitials:
		why = fmt.Sprintf("%q has the initials %s", stem, m.stem.initials())
	case byNickname:
		why = fmt.Sprintf("the resources under %s call it %q", m.kind.Name, stem)
	case byOwner:
		why = "the resource is named after the target, and no other field points there"
	case byExport:
		why = "only the target computes " + m.source.attribute
	}
	switch {
	case m.rule > byInitials:
	case m.kind == k:
		why += ", another of the same kind"
	case k.descendsFrom(m.kind):
		why += ", which the resource belongs to"
	case k.sameFamily(m.kind):
		why += ", in the same family"
	case m.kind.users > 2:
		why += ", which many resources use"
	}
	switch {
	case f.Number && m.source.own:
		why += "; " + m.source.attribute + " is the target's own numeric ID"
	case f.Number && m.source.attribute == "":
		why += "; its ID must be a number"
	case m.source.assumed:
		why += "; check that its external name is what the field takes"
	}
	return why
}
