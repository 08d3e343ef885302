package suggest

import "slices"

// learnScopes keeps the kinds that k is found in by name, as a table is by its
// field database.
func (k *kind) learnScopes(first map[*field]ranked) {
	for _, f := range k.inputs {
		m := first[f]
		isPlace := (f.Required || f.Computed) && !f.Many && !f.Number && len(f.blocks) == 0
		if isPlace && m.share >= sure && m.kind != k && slices.Equal(f.words, m.kind.words) {
			k.scopes = append(k.scopes, m.kind)
		}
	}
}

// isNamedInScope reports whether users name the kind within another. Its ID
// then holds both names, and is not what a field of its name takes.
func (k *kind) isNamedInScope() bool {
	name := k.attribute("name")
	return name != nil && name.Required && len(k.scopes) > 0
}

// isNeighbour reports whether a field of another kind names k in a scope that
// the two share. A schema beside a database is then a name, and no document.
func (k *kind) isNeighbour(of *kind, f *field) bool {
	if !slices.Equal(f.words, k.words) || len(f.blocks) > 0 || !k.isNamedInScope() {
		return false
	}

	holdsDocument := k.attribute(k.words.last()) != nil
	return !holdsDocument && slices.ContainsFunc(k.scopes, func(scope *kind) bool { return of.targets[scope] })
}
