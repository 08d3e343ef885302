package suggest

import (
	"slices"
	"strings"
)

// A source is where a kind keeps the value that a field wants.
type source struct {
	// attribute is empty for the external name.
	attribute string
	// own is set when the attribute bears the stem's name, as zone_id does.
	own bool
	// assumed is set when the kind has no attribute for the key, so that its
	// external name has to stand in.
	assumed bool
}

// sourceFor returns false when the kind cannot have what the reading asks for.
func (k *kind) sourceFor(f *field, r reading) (source, bool) {
	key := r.key.last()
	switch {
	case len(r.key) > 1:
		a := k.attribute(r.key...)
		if a == nil || a.Input && !a.Computed || f.Number && !a.Number {
			return source{}, false
		}
		return source{attribute: a.name}, true
	case f.Number:
		if a := k.ownAttribute("id"); a != nil && a.Number {
			return source{attribute: a.name, own: true}, true
		}
		if a := k.attribute("numeric", "id"); a != nil {
			return source{attribute: a.name}, true
		}
		return k.id(), true
	case key == "":
		return k.sourceWithoutKey(f, r), true
	}

	plain, own := k.attribute(key), k.ownAttribute(key)
	switch {
	case key == "id" && (own == nil || own.Number && own.name != f.name):
		return k.id(), true
	case own != nil && (plain == nil || key == "id"):
		return source{attribute: own.name, own: true}, true
	case plain != nil:
		return source{attribute: plain.name}, true
	case isID(key):
		return k.id(), true
	case key == "name":
		for _, other := range []string{k.words.last(), "label"} {
			if a := k.attribute(other); a != nil && a.Input && !a.Number {
				return source{attribute: a.name}, true
			}
		}
	}
	return source{assumed: true}, key == "name" || key == "ref" || isLocator(key)
}

// sourceWithoutKey is for a field that does not say which identifier it holds.
func (k *kind) sourceWithoutKey(f *field, r reading) source {
	// The field may have a twin, as branch has in a branch. The ID of a kind
	// that needs another usually holds both names, so the twin is safer.
	twin := k.attribute(r.stem.last())
	own := twin != nil && twin.ownKey
	if own && len(k.needs) > 0 {
		return source{attribute: twin.name, own: true}
	}

	name := k.attribute("name")
	takesName := !f.isDescribedAsID() && (k.isNamedBeside(f.of) || f.about.mentions("name"))
	if takesName && k.ExternalNameIsID && name != nil && name.Input {
		return source{attribute: name.name, own: own}
	}
	return source{own: own}
}

// isDescribedAsID counts a "resource name" and the like, which are paths.
func (f *field) isDescribedAsID() bool {
	showsPath := strings.Count(f.Description, "/") > 2
	return showsPath || f.about.mentions("resourcename") || slices.ContainsFunc(f.about, func(word string) bool {
		return isID(word) || isLocator(word) || oneOf(word, "url", "uri", "link", "path", "full", "qualified", "format", "form")
	})
}

func (k *kind) id() source {
	if k.ExternalNameIsID {
		return source{}
	}
	return source{attribute: "id"}
}

func (k *kind) attribute(name ...string) *field {
	for _, a := range k.attributes {
		if slices.Equal(a.words, name) {
			return a
		}
	}
	return nil
}

// ownAttribute finds a key that is named after its kind, as repo_id is after
// repository. An ID that users must supply is some other resource's.
func (k *kind) ownAttribute(key string) *field {
	var best *field
	for _, a := range k.attributes {
		n := len(a.words) - 1
		if n == 0 || a.words[n] != key || (isID(key) || isLocator(key)) && !a.Computed {
			continue
		}
		if k.words.endsWith(a.words[:n]) && (best == nil || len(a.words) > len(best.words)) {
			best = a
		}
	}
	return best
}
