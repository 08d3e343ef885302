package suggest

import "slices"

// goByName reports whether hardly any of the kinds takes an ID. Where many do,
// an ID with its scope in it is usually just what a field takes.
func goByName(kinds []*kind) bool {
	takesID := func(f *field) bool { return f.name != "id" && isID(f.words.last()) }
	takers := 0
	for _, k := range kinds {
		if slices.ContainsFunc(k.inputs, takesID) {
			takers++
		}
	}
	return takers*10 < len(kinds)
}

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

// isNamedBeside reports whether users name k within a scope that the other kind
// is in too. k's ID then holds both names, and the other needs only the last.
func (k *kind) isNamedBeside(other *kind) bool {
	name := k.attribute("name")
	shared := slices.ContainsFunc(k.scopes, func(scope *kind) bool { return slices.Contains(other.scopes, scope) })
	return shared && name != nil && name.Required
}

// isNeighbour reports whether a field names k in a scope that the two share. A
// schema beside a database is then a name, and no document.
func (k *kind) isNeighbour(f *field) bool {
	if !slices.Equal(f.words, k.words) || len(f.blocks) > 0 {
		return false
	}

	holdsDocument := k.attribute(k.words.last()) != nil
	return !holdsDocument && k.isNamedBeside(f.of)
}
