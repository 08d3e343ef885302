package suggest

import (
	"cmp"
	"slices"
	"strings"
)

// Resource is what the rules need of a Terraform resource.
type Resource struct {
	// Name is unique. Type is Terraform's name for it, which a data source may share with a resource.
	Name, Type string
	// IsLookUp is set for a data source.
	IsLookUp bool
	Fields   []Field
	// ExternalNameIsID is false when users choose the external name.
	ExternalNameIsID bool
	// SignsIn is set when it has a password or a login.
	SignsIn bool
}

// Field is a string or a number that is not sensitive, or a collection of them.
type Field struct {
	// Path has the names of the field and its blocks, joined by dots.
	Path string
	// Description is the schema's, and may be empty.
	Description string
	Number      bool
	// Many is set for a list, a set and a map.
	Many, Map bool
	// Input is set when users can write the field, and Computed when the
	// provider can. Required is set when its blocks are required too.
	Input, Computed, Required bool
}

// A kind is a resource with its names taken apart.
type kind struct {
	Resource
	// words leave out the provider's prefix and the version, as in _v2.
	words   words
	version string
	// attributes are the single values at the top level.
	attributes []*field
	inputs     []*field
	// given has the readings of the attributes that name something else, by each end of their stem.
	given map[string][]reading
	// parent is the kind with the longest name that starts this one's.
	parent *kind
	// findsMany is set for a data source that lists things.
	findsMany bool
	// lookUp is the data source that finds what this resource makes.
	lookUp *kind

	// The rest is learnt. targets are the kinds that this one clearly points
	// at, and needs those of them that it cannot exist without.
	targets, needs map[*kind]bool
	// users counts the kinds of other families that point at this one, and
	// relatives those of its own that do, or that are named after it.
	users, relatives int
	// scopes are the kinds within which this one is named.
	scopes []*kind
	// ownerField names the parent, though nothing in its name says so.
	ownerField *field
}

type field struct {
	Field
	of     *kind
	name   string
	words  words
	plural bool
	// about has the words of an input's description.
	about words
	// blocks are the names around the field, the innermost last.
	blocks   []words
	readings []reading
	// ownKey is set for a field that names its own resource.
	ownKey bool
}

// A span is a run of words in a kind's name.
type span struct {
	kind     *kind
	from, to int
}

// inner reports whether the name goes on after the span.
func (s span) inner() bool { return s.to < len(s.kind.words) }

// A catalog is a provider's targets, ready to be asked about.
type catalog struct {
	kinds []*kind
	// spans has every run of words of every kind, by its joined text.
	spans map[string][]span
	// endings counts the kinds whose name ends in a joined text.
	endings map[string]int
	// initials has the ends of names, by their initials.
	initials map[string][]span
	// exporters has the kinds that compute an identifier, by its joined name.
	exporters map[string][]*kind
	// nicknames has the second names that learn found.
	nicknames map[string]*kind
	learnt    bool
	// byName is set for a provider whose resources go by their names.
	byName bool
}

// maxNameWords bounds the spans of one name, which grow with its square.
const maxNameWords = 16

func newCatalog(resources []*kind) *catalog {
	c := &catalog{
		spans: map[string][]span{}, endings: map[string]int{}, initials: map[string][]span{},
		exporters: map[string][]*kind{}, nicknames: map[string]*kind{}, byName: goByName(resources),
	}
	for _, k := range resources {
		c.index(k)
	}
	c.study(resources)
	return c
}

// study finds how the kinds stand to those that are indexed.
func (c *catalog) study(kinds []*kind) {
	for _, k := range kinds {
		k.parent = c.parentOf(k)
		for _, a := range k.attributes {
			a.ownKey = c.isOwnKey(k, a)
			if !a.ownKey {
				k.give(a)
			}
		}
	}
	c.learn(kinds)
}

// kindsOf returns the resources apart from the data sources, each in order of name.
func kindsOf(all []Resource) (resources, lookUps []*kind) {
	lex := lexicon{}
	byName := func(a, b Resource) int { return cmp.Compare(a.Name, b.Name) }
	for _, r := range slices.SortedFunc(slices.Values(all), byName) {
		k := newKind(lex, r)
		switch {
		case len(k.words) == 0 || len(k.words) > maxNameWords:
		case k.IsLookUp:
			lookUps = append(lookUps, k)
		default:
			resources = append(resources, k)
		}
	}
	return resources, lookUps
}

func newKind(lex lexicon, r Resource) *kind {
	name, k := r.Type, &kind{Resource: r, given: map[string][]reading{}}
	if r.IsLookUp {
		name, k.findsMany = splitLookUp(name)
	}

	k.words = lex.split(name)
	if len(k.words) > 1 {
		k.words = k.words[1:]
	}
	if len(k.words) > 1 && isVersion(k.words.last()) {
		k.words, k.version = k.words[:len(k.words)-1], k.words.last()
	}
	for _, raw := range r.Fields {
		names := strings.Split(raw.Path, ".")
		f := &field{Field: raw, of: k, name: names[len(names)-1]}
		f.words = lex.split(f.name)
		if len(f.words) == 0 || len(f.words) > maxNameWords {
			continue
		}
		f.plural = strings.HasSuffix(f.name, "s") && !strings.HasSuffix(f.name, f.words.last())
		for _, name := range names[:len(names)-1] {
			if block := lex.split(name); len(block) > 0 && len(block) <= maxNameWords {
				f.blocks = append(f.blocks, block)
			}
		}
		if len(names) == 1 && !f.Many {
			k.attributes = append(k.attributes, f)
		}
		if f.Input {
			f.readings = read(f)
			f.about = lex.firstSentence(raw.Description)
			k.inputs = append(k.inputs, f)
		}
	}
	byPath := func(a, b *field) int { return cmp.Compare(a.Path, b.Path) }
	slices.SortFunc(k.attributes, byPath)
	slices.SortFunc(k.inputs, byPath)
	return k
}

// index makes the kind a target.
func (c *catalog) index(k *kind) {
	c.kinds = append(c.kinds, k)
	for from := range k.words {
		for to := from + 1; to <= len(k.words); to++ {
			text := k.words[from:to].joined()
			c.spans[text] = append(c.spans[text], span{k, from, to})
		}
		c.endings[k.words[from:].joined()]++
		// Two letters fit too much, unless they stand for a whole name.
		if end := k.words[from:]; len(end) > 2 || len(end) == 2 && from == 0 {
			c.initials[end.initials()] = append(c.initials[end.initials()], span{k, from, len(k.words)})
		}
	}
	if k.IsLookUp {
		return // Its results are mostly the identifiers of other things.
	}
	for _, a := range k.attributes {
		if key := a.words.last(); !a.Input && len(a.words) > 1 && (isID(key) || isLocator(key)) {
			c.exporters[a.words.joined()] = append(c.exporters[a.words.joined()], k)
		}
	}
}

func (k *kind) give(attribute *field) {
	for _, r := range attribute.readings {
		for from := 0; from < len(r.stem) && len(r.key) <= 1; from++ {
			end := r.stem[from:].joined()
			k.given[end] = append(k.given[end], r)
		}
	}
}

func (c *catalog) parentOf(k *kind) *kind {
	for n := len(k.words) - 1; n > 0; n-- {
		if found := c.kindNamed(k.words[:n], k.version); found != nil {
			return found
		}
	}
	return nil
}

// kindNamed returns the kind whose whole name this is, in the version if it can.
func (c *catalog) kindNamed(name words, version string) *kind {
	var found *kind
	for _, s := range c.spans[name.joined()] {
		if s.from == 0 && !s.inner() && (found == nil || s.kind.version == version) {
			found = s.kind
		}
	}
	return found
}

// isOwnKey tells cluster_name in a cluster, which names the resource itself,
// from network_id in a server_network, which joins a network to its parent.
func (c *catalog) isOwnKey(k *kind, f *field) bool {
	return slices.ContainsFunc(f.readings, func(r reading) bool {
		if len(r.key) > 1 || isLocator(r.key.last()) || !k.words.endsWith(r.stem) {
			return false
		}
		if other := c.kindNamed(r.stem, k.version); other != nil && other != k && (k.parent != nil || r.key.last() == "id") {
			return false
		}
		joins := k.parent != nil && len(k.parent.words)+len(r.stem) <= len(k.words)
		return !joins || !r.identifies()
	})
}

func (k *kind) descendsFrom(other *kind) bool {
	return k.parent != nil && (k.parent == other || k.parent.descendsFrom(other))
}

// sameFamily reports whether two names start alike, as those of one service do.
func (k *kind) sameFamily(other *kind) bool { return k.words[0] == other.words[0] }
