package suggest

import "slices"

// sure is the share at which a first guess counts as evidence for others.
const sure = 0.7

// learn guesses every input once, by names alone, and keeps what the sure
// guesses say: who uses whom, and the second names of kinds.
func (c *catalog) learn(kinds []*kind) {
	// All guesses come first, so that none depends on the order of the kinds.
	first := map[*field]ranked{}
	for _, k := range kinds {
		for _, f := range k.inputs {
			if all := rank(c.matches(k, f)); len(all) > 0 {
				first[f] = all[0]
			}
		}
	}
	votes := map[string][]*kind{}
	for _, k := range kinds {
		k.learnTargets(first)
		if c.byName {
			k.learnScopes(first)
		}
		k.ownerField = k.leftOver(first)
		if k.ownerField == nil {
			continue
		}
		k.needs[k.parent] = true
		if stem := k.ownerField.words[:len(k.ownerField.words)-1]; len(stem) > 0 && !isVague(stem.last()) && !k.IsLookUp {
			votes[stem.joined()] = append(votes[stem.joined()], k.parent)
		}
	}
	c.learnt = true
	for name, parents := range votes {
		if len(parents) > 1 && len(slices.Compact(parents)) == 1 {
			c.nicknames[name] = parents[0]
		}
	}
}

func (k *kind) learnTargets(first map[*field]ranked) {
	k.targets, k.needs = map[*kind]bool{}, map[*kind]bool{}
	for _, f := range k.inputs {
		if m := first[f]; m.share >= sure && m.kind != k {
			k.targets[m.kind] = true
			if f.Required && len(f.blocks) == 0 {
				k.needs[m.kind] = true
			}
		}
	}
	for t := range k.targets {
		if k.sameFamily(t) {
			t.relatives++
		} else {
			t.users++
		}
	}
	if k.parent != nil && !k.targets[k.parent] {
		k.parent.relatives++
	}
}

// leftOver finds the field that names k's parent by elimination. A part must
// say which whole it belongs to; if no field does so by name, the one required
// identifier that means nothing else does.
func (k *kind) leftOver(first map[*field]ranked) *field {
	if k.parent == nil || k.targets[k.parent] {
		return nil
	}
	left := slices.DeleteFunc(slices.Clone(k.inputs), func(f *field) bool {
		return !f.mayNameOwner() || f.ownKey || first[f].share >= sure
	})
	if len(left) != 1 {
		return nil
	}
	return left[0]
}

func (f *field) mayNameOwner() bool {
	return f.Required && !f.Many && len(f.blocks) == 0 && (isID(f.words.last()) || isLocator(f.words.last()))
}

// nicknamed matches a stem that the parts of one kind agree to call it by.
func (c *catalog) nicknamed(k *kind, f *field, r reading) (match, bool) {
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
