package guess

import "slices"

// sure is the share at which a first guess counts as evidence for others.
const sure = 0.7

// learn guesses every input once, by names alone, and keeps two things: how
// many kinds use each kind, and the second names of kinds.
func (c *Catalog) learn() {
	users := map[*kind]int{}
	votes := map[string][]*kind{}
	for _, k := range c.kinds {
		targets := map[*kind]bool{}
		var unexplained []*field
		for _, f := range k.inputs {
			ranked := rank(c.matches(k, f))
			if len(ranked) > 0 && ranked[0].share >= sure {
				targets[ranked[0].kind] = true
			} else if f.mayNameOwner() && !k.isOwnKey(f) && (len(ranked) == 0 || ranked[0].points < forNickname) {
				unexplained = append(unexplained, f)
			}
		}
		for t := range targets {
			if !k.sameFamily(t) {
				users[t]++
			}
		}
		// A part must say which whole it belongs to. If no field names the
		// whole, the one required identifier that is left over does.
		if k.parent != nil && !targets[k.parent] && len(unexplained) == 1 {
			k.ownerField = unexplained[0]
			if stem := k.ownerField.words[:len(k.ownerField.words)-1]; len(stem) > 0 && !isVague(stem.last()) {
				votes[stem.joined()] = append(votes[stem.joined()], k.parent)
			}
		}
	}
	for k, n := range users {
		k.users = n
	}
	c.nicknames = map[string]*kind{}
	for name, parents := range votes {
		if len(parents) > 1 && len(slices.Compact(parents)) == 1 {
			c.nicknames[name] = parents[0]
		}
	}
}

func (f *field) mayNameOwner() bool {
	return f.Required && !f.Many && len(f.blocks) == 0 && (isID(f.words.last()) || isLocator(f.words.last()))
}

// nicknamed matches a stem that the parts of one kind agree to call it by.
func (c *Catalog) nicknamed(k *kind, f *field, r reading) (match, bool) {
	for from := range r.stem {
		t := c.nicknames[r.stem[from:].joined()]
		if t == nil || t == k && from == 0 && len(f.blocks) == 0 || len(r.key) == 0 && !f.Many {
			continue
		}
		src, ok := t.sourceFor(f, r)
		points := forNickname + r.points(f, 1) - forID + src.points() + perQualifier*float64(from)
		return match{kind: t, source: src, points: points, rule: byNickname, stem: r.stem[from:]}, ok
	}
	return match{}, false
}

// owner matches the field that learn found left over.
func (k *kind) owner(f *field) (match, bool) {
	if f != k.ownerField {
		return match{}, false
	}
	src, ok := k.parent.sourceFor(f, reading{key: words{f.words.last()}})
	return match{kind: k.parent, source: src, points: forOwner + src.points(), rule: byOwner}, ok
}
