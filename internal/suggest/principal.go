package suggest

import "slices"

// principal matches a field that names someone by a word that is not their
// kind's: an owner, or a user where it is roles that sign in.
func (c *catalog) principal(k *kind, f *field, r reading) (match, bool) {
	word := r.stem.last()
	isUser := word == "user" && c.endings["user"] == 0
	if word != "owner" && !isUser || r.fromBlock {
		return match{}, false
	}

	t, described := c.principalFor(k, f)
	if t == nil || t == k {
		return match{}, false
	}

	src, ok := t.sourceFor(f, r)
	points := forPrincipal + src.points() + t.standing(k) + perQualifier*float64(len(r.stem)-1)
	if described {
		points += forDescribed
	}
	return match{kind: t, source: src, points: points, rule: byPrincipal, stem: words{word}}, ok
}

// principalFor returns nil if the provider has no principal that suits the
// field. Most roles are only sets of rights, and own nothing.
func (c *catalog) principalFor(k *kind, f *field) (principal *kind, described bool) {
	user := c.nearest(k, "user")
	role := c.nearest(k, "role")
	saysUser := f.about.mentions("user") || f.about.mentions("username")

	switch {
	case role != nil && f.words.last() == "owner" && f.about.mentions("role") && !saysUser:
		return role, true
	case !saysUser && slices.ContainsFunc(f.about, isCollective):
		return nil, false
	case user != nil:
		return user, saysUser
	case role != nil && role.SignsIn:
		return role, saysUser
	}
	return nil, false
}

// nearest finds the kind that a word means to k: sql_user to a sql_database,
// and else user.
func (c *catalog) nearest(k *kind, word string) *kind {
	for n := len(k.words) - 1; n >= 0; n-- {
		found := c.kindNamed(slices.Concat(k.words[:n], words{word}), k.version)
		if found != nil {
			return found
		}
	}
	return nil
}
