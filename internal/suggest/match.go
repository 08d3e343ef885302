package suggest

import (
	"math"
	"slices"
)

// A match is a kind that a field may point at.
type match struct {
	kind   *kind
	source source
	points float64
	rule   rule
	// stem is the part of the field's name that led to the kind.
	stem words
	// byChance is set when nothing but the end of its name speaks for the kind.
	byChance bool
}

// matches returns each kind that the field of k may point at, once.
func (c *catalog) matches(k *kind, f *field) []match {
	if f.ownKey {
		return nil
	}
	var out []match
	at := map[*kind]int{}
	add := func(m match, ok bool) {
		switch i, seen := at[m.kind]; {
		case !ok || !m.kind.offers(m.source):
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
				add(c.named(k, f, r, n, s))
			}
			for _, s := range c.abbreviations(tail) {
				m, ok := c.named(k, f, r, n, s)
				m.points, m.rule = m.points+forInitials, byInitials
				add(m, ok && (len(r.key) > 0 || n > 1 && n == len(r.stem)))
			}
		}
		add(c.nicknamed(k, f, r))
		add(c.exported(k, f, r))
		add(c.principal(k, f, r))
	}
	add(k.owner(f))
	return out
}

// abbreviations returns the ends of names that are the initials of the words,
// or that the one word is the initials of.
func (c *catalog) abbreviations(w words) []span {
	if len(w) == 1 {
		return c.initials[w[0]]
	}
	return slices.DeleteFunc(slices.Clone(c.spans[w.initials()]), func(s span) bool {
		return s.inner() || s.to-s.from > 1
	})
}

// named scores a kind whose span is spelt by the last n words of the stem.
func (c *catalog) named(k *kind, f *field, r reading, n int, s span) (match, bool) {
	t := s.kind
	m := match{kind: t, stem: r.stem[len(r.stem)-n:]}
	fit := fitOf(k, f, r.stem[:len(r.stem)-n], s)
	isLink := t != k && t.takes(m.stem, s.inner())
	switch {
	case t.IsLookUp && (s.inner() || fit.missing > 0 && !k.sameFamily(t)):
		return m, false // Data sources are many, and seldom what a loose fit means.
	case t.IsLookUp && len(r.key) == 0 && !f.Number && t.attribute("name") == nil:
		return m, false // One with no name makes a value, such as a document.
	case s.inner() && (t == k || isLink || len(r.key) == 0 && !f.Many || len(t.words)-s.to > 2 || r.vague() || isPlainValue(t.words.last())):
		return m, false
	case n == 1 && r.vague() && fit.missing > 0:
		return m, false
	case t == k && !f.canMeanAnother(r, fit.unused):
		return m, false
	}
	var ok bool
	m.source, ok = t.sourceFor(f, r)
	if !ok || s.inner() && m.source.assumed {
		return m, false
	}

	stranger := fit.missing > 0 && c.learnt && !k.sameFamily(t)
	m.byChance = stranger && !s.inner() && !isLink && t.users == 0 && !k.targets[t.parent]
	m.points = r.points(f, n) + m.source.points() + fit.points + t.standing(k) + perStemWord*float64(min(n, s.to-s.from)-1)
	for _, p := range []struct {
		when   bool
		points float64
	}{
		{s.inner(), forInnerMatch},
		{isLink, forLink},
		{t.isNeighbour(f), forSharedScope - r.plainness(f, n)},
		{fit.missing > 0 && k.targets[t.parent] && t.parent != k.parent, forKnownParent},
		{stranger, c.chance(s)},
		{m.byChance && t.describesParent(), forOthersTrait},
	} {
		if p.when {
			m.points += p.points
		}
	}
	if r.fromBlock {
		m.rule = byBlock
	}
	return m, true
}

func (c *catalog) chance(s span) float64 {
	namesakes := c.endings[s.kind.words[s.from:].joined()]
	return perLogKind*math.Log(max(1, float64(len(c.kinds))/fewKinds)) + perLogNamesake*math.Log(float64(namesakes))
}

// describesParent tells device_role, which a device is given, from device_port,
// which is given its device.
func (k *kind) describesParent() bool {
	return k.parent != nil && k.relatives > 0 && !k.targets[k.parent]
}

// canMeanAnother reports whether a field that names its own kind may mean
// another resource of it. A required one cannot: there could be no first.
func (f *field) canMeanAnother(r reading, qualifiers words) bool {
	if f.Required && len(f.blocks) == 0 {
		return false
	}
	if r.identifies() && !r.fromBlock {
		return len(qualifiers) > 0 || len(f.blocks) > 0 || f.Many
	}
	return slices.ContainsFunc(qualifiers, isKin) || len(f.blocks) > 0 && isKin(f.blocks[len(f.blocks)-1].last())
}

// points are those of the field's name alone, of which matched words fit a kind.
func (r reading) points(f *field, matched int) float64 {
	points := forLabel
	switch {
	case r.identifies(), f.Number && f.Many:
		points = forID // Little else is a set of numbers that is named after a kind.
	case len(r.key) == 0:
		points = forNoKey
	}
	if r.fromBlock {
		points += forBlockStem
	}
	return points + r.plainness(f, matched)
}

// plainness counts against a field that may hold the thing itself.
func (r reading) plainness(f *field, matched int) float64 {
	switch {
	case !isPlainValue(r.stem.last()) || !r.fromBlock && len(r.key) > 0:
		return 0
	case f.Many || matched > 1:
		return forPlainValue / 2
	}
	return forPlainValue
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

// A fit compares the words before a span with the surroundings of a field.
type fit struct {
	points  float64
	missing int
	// unused are the qualifiers that the kind's name lacks.
	unused words
}

func fitOf(k *kind, f *field, qualifiers words, s span) fit {
	var out fit
	head := s.kind.words[:s.from]
	near := f.blocks[max(0, len(f.blocks)-2):]
	loose := 0
	for _, word := range head {
		switch {
		case qualifiers.mentions(word):
			loose++
		case k.words.mentions(word) && (k.sameFamily(s.kind) || !isPadding(word)):
		case !isPadding(word) && slices.ContainsFunc(near, func(b words) bool { return b.mentions(word) }):
			out.points += perBlockWord
		default:
			out.missing++
		}
	}
	if out.missing == 0 {
		out.points += forWholeName
	}
	// A word from the middle of a name, without the rest, is no evidence.
	if out.missing == 0 || qualifiers.mentions(head[0]) {
		out.points += perLooseWord * float64(loose)
	}
	out.unused = slices.DeleteFunc(slices.Clone(qualifiers), head.mentions)
	out.points += perMissingWord*float64(out.missing+len(s.kind.words)-s.to) + perQualifier*float64(len(out.unused))
	return out
}

// standing is how likely the kind is to be pointed at from another, whatever
// the field.
func (k *kind) standing(from *kind) float64 {
	points := perLogUser*math.Log1p(float64(k.users)) + perLogRelative*math.Log1p(float64(k.relatives))
	if shared := k.words.sharedPrefix(from.words); shared > 0 {
		points += forFamily + perSharedWord*float64(min(shared, 3)-1)
	}
	switch {
	case k == from:
		points += forSelf
	case k.needs[from]:
		points += forCycle
	case from.descendsFrom(k):
		points += forAncestor
	}
	if k.version != from.version {
		points += forOtherVersion
	}
	return points
}

// takes reports whether the kind is itself given the thing that a stem names,
// which it would have no need of if it were that thing.
func (k *kind) takes(stem words, anyKey bool) bool {
	return slices.ContainsFunc(k.given[stem.joined()], func(r reading) bool {
		return anyKey || len(r.stem) == len(stem) && (r.identifies() || k.words.endsWith(stem))
	})
}

// exported matches a field with the one kind that computes a value of its name.
func (c *catalog) exported(k *kind, f *field, r reading) (match, bool) {
	name := slices.Concat(r.stem, r.key)
	kinds := c.exporters[name.joined()]
	if len(r.key) != 1 || r.fromBlock || r.vague() || len(kinds) != 1 || kinds[0] == k {
		return match{}, false
	}
	t, a := kinds[0], kinds[0].attribute(name...)
	if a == nil || f.Number && !a.Number {
		return match{}, false
	}
	return match{kind: t, source: source{attribute: a.name}, points: forExport + t.standing(k)/2, rule: byExport, stem: r.stem}, true
}
