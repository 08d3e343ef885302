package suggest

import (
	"slices"
	"strings"
)

// splitLookUp returns the part of a data source's name that says what it finds,
// and whether it finds many.
func splitLookUp(name string) (thing string, many bool) {
	thing, _, _ = strings.Cut(name, "_by_") // user_by_email
	last := thing[strings.LastIndex(thing, "_")+1:]
	if isVersion(last) {
		_, many = splitLookUp(strings.TrimSuffix(strings.TrimSuffix(thing, last), "_"))
		return thing, many
	}
	return thing, singular(last) != last
}

// addLookUps makes targets of those that find one thing, which no resource is.
// One that finds what a resource is only stands beside that resource.
func (c *catalog) addLookUps(lookUps []*kind) {
	for _, k := range lookUps {
		same := c.kindNamed(k.words, k.version)
		switch {
		case k.findsMany:
		case same == nil:
			c.index(k)
		case !same.IsLookUp && same.lookUp == nil && same.version == k.version:
			same.lookUp = k
		}
	}
	c.study(lookUps)
}

// withLookUps answers the inputs that have no answer yet, and those of the data sources.
func (c *catalog) withLookUps(answers []*answer, lookUps []*kind) []*answer {
	c.addLookUps(lookUps)
	for _, k := range lookUps {
		for _, f := range k.inputs {
			answers = append(answers, &answer{field: f})
		}
	}

	for _, a := range answers {
		if len(a.kinds) == 0 {
			a.kinds, a.late = c.lateAnswer(a.field), true
		}
	}
	return answers
}

func (c *catalog) lateAnswer(f *field) []ranked {
	kinds := c.answer(f)
	isLookUp := func(r ranked) bool { return r.kind.IsLookUp }
	isSought := func(r ranked) bool { return r.kind.words.joined() == f.of.words.joined() }

	switch {
	case !f.of.IsLookUp && !slices.ContainsFunc(kinds, isLookUp):
		return nil // Among resources, the first answer stands.
	case f.of.IsLookUp && slices.ContainsFunc(kinds, isSought) && !slices.ContainsFunc(f.words, isKin):
		return nil // Whoever has the resource has no need to look it up.
	}
	return kinds
}

// offers reports whether the kind can be read for a source. A data source with
// no id has no external name.
func (k *kind) offers(s source) bool {
	return !k.IsLookUp || s.attribute != "" && s.attribute != "id" || k.attribute("id") != nil
}

// lookUpChoice returns the data source that gives the same value as an answer's
// one resource.
func (a *answer) lookUpChoice() (Guess, bool) {
	if len(a.kinds) != 1 {
		return Guess{}, false
	}
	resource, src := a.kinds[0].kind, a.kinds[0].source
	lookUp := resource.lookUp
	if lookUp == nil || lookUp == a.field.of || !lookUp.readsLike(resource, src) {
		return Guess{}, false
	}

	return Guess{
		Resource: a.field.of.Name, Path: a.field.Path, Target: lookUp.Name, Attribute: src.attribute,
		Confidence: spareShare,
		Reason:     "looks up a " + resource.Name + " that exists already",
	}, true
}

func (k *kind) readsLike(resource *kind, src source) bool {
	switch src.attribute {
	case "":
		return resource.ExternalNameIsID && !src.assumed && k.offers(src)
	case "id":
		return k.offers(src)
	}

	ours, theirs := k.attributeAt(src.attribute), resource.attributeAt(src.attribute)
	// An optional argument that is not a result too is empty when another key is used.
	return ours != nil && ours.Number == theirs.Number && (ours.Computed || ours.Required)
}

func (k *kind) attributeAt(path string) *field {
	i := slices.IndexFunc(k.attributes, func(a *field) bool { return a.Path == path })
	if i < 0 {
		return nil
	}
	return k.attributes[i]
}
