package naming

import (
	"slices"
	"strings"
)

// A thing gets a group once it has this many kinds. With fewer, the root group is less to type.
const fewestOfAThing = 3

// A grouper decides what the first words of each family are.
type grouper struct {
	prefix    string
	catalogue bool
	// endings counts the stems that end with a word.
	endings map[string]int
}

// group sets each stem's group, and how many of its words that stands for.
func group(stems []*stem, prefix string, catalogue bool) {
	g := grouper{prefix: prefix, catalogue: catalogue, endings: map[string]int{}}
	for _, s := range stems {
		g.endings[s.words[len(s.words)-1]]++
	}
	for _, family := range families(stems, 1) {
		g.place(family)
	}
}

// place takes the stems that share a first word.
func (g grouper) place(family []*stem) {
	first := family[0].words[0]
	switch {
	case hasOwnResource(family, 1):
		g.asThing(family, 1)
	case isModifier(first) || g.isNoun(first, family):
		for _, narrower := range families(family, 2) {
			g.placeByHead(narrower)
		}
	case g.catalogue && hasOwnResource(family, headLength(family)):
		g.asService(family, 1)
	default:
		g.placeByHead(family)
	}
}

// isNoun reports whether a word ends more names than it starts. In English, the last word says what a thing is.
func (g grouper) isNoun(word string, family []*stem) bool {
	return !g.catalogue && g.endings[word] >= len(family)
}

// placeByHead goes by all the words that a family shares.
func (g grouper) placeByHead(family []*stem) {
	head := headLength(family)
	if hasOwnResource(family, head) {
		g.asThing(family, head)
	} else {
		g.asService(family, head)
	}
}

func (g grouper) asThing(family []*stem, head int) {
	if len(family) < fewestOfAThing {
		return
	}
	for _, s := range family {
		s.group = g.label(s.words[:head])
	}
}

func (g grouper) asService(family []*stem, head int) {
	for _, s := range family {
		s.group = g.label(s.words[:head])
		if startsWithLetter(s.words[head]) {
			s.service = head
		}
	}
}

// label never repeats the provider's name, which comes next in the API group.
func (g grouper) label(words []string) string {
	label := text(words)
	if label == g.prefix {
		return ""
	}
	return label
}

// families splits sorted stems by their first words. Each stem has at least that many.
func families(stems []*stem, depth int) (all [][]*stem) {
	for len(stems) > 0 {
		size := 1
		for size < len(stems) && slices.Equal(stems[size].words[:depth], stems[0].words[:depth]) {
			size++
		}
		all = append(all, stems[:size])
		stems = stems[size:]
	}
	return all
}

func largestOf(families [][]*stem) (largest []*stem) {
	for _, family := range families {
		if len(family) > len(largest) {
			largest = family
		}
	}
	return largest
}

// headLength counts the words that all of a sorted family start with.
func headLength(family []*stem) int {
	first, last := family[0].words, family[len(family)-1].words
	length := 0
	for length < len(first) && first[length] == last[length] {
		length++
	}
	return length
}

// hasOwnResource reports whether the first words of a sorted family are a whole stem, and so name a thing.
func hasOwnResource(family []*stem, head int) bool {
	return len(family[0].words) == head
}

// isModifier reports whether a word only qualifies the next, as in custom_domain, managed_disk and service_account.
func isModifier(word string) bool {
	const adjectives = `active auto custom default external floating generic global internal local primary private public regional
		remote static virtual`
	const nouns = `access admin api app application cloud data key load network organization policy project resource role security
		service user web`
	participle := len(word) > len("feed") && strings.HasSuffix(word, "ed")
	return participle || slices.Contains(strings.Fields(adjectives+" "+nouns), word)
}
