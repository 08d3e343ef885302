package naming

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
)

// A stem is the words that say what a resource is. Its versions are named alike.
type stem struct {
	words []string
	// versions has the suffix of each resource's kind. It is empty where no other version needs telling apart.
	versions map[string]string

	group string
	// service counts the first words that the group stands for, and the kind leaves out.
	service int
}

func (s *stem) kindWords() []string {
	return s.words[s.service:]
}

var (
	wordPattern    = regexp.MustCompile(`[a-z0-9]+`)
	versionPattern = regexp.MustCompile(`^v[0-9]+((alpha|beta)[0-9]*)?$`)
)

// stemsOf returns the stems in the order of their words.
func stemsOf(prefix string, resources []string) []*stem {
	byText := map[string]*stem{}
	for _, resource := range slices.Sorted(slices.Values(resources)) {
		words, version := split(prefix, resource)
		if byText[text(words)] == nil {
			byText[text(words)] = &stem{words: words, versions: map[string]string{}}
		}
		byText[text(words)].versions[resource] = version
	}

	stems := slices.Collect(maps.Values(byText))
	sortByWords(stems)
	for _, s := range stems {
		s.dropLoneVersion()
	}
	dropSharedWords(stems)
	nameSets(stems)
	sortByWords(stems)
	return stems
}

// split returns at least one word.
func split(prefix, resource string) (words []string, version string) {
	name := strings.TrimPrefix(resource, prefix+"_")
	for _, word := range wordPattern.FindAllString(strings.ToLower(name), -1) {
		if len(words) > 0 && versionPattern.MatchString(word) {
			version += word
		} else {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		words = []string{"resource"}
	}
	return words, version
}

func (s *stem) dropLoneVersion() {
	if len(s.versions) > 1 {
		return
	}
	for resource := range s.versions {
		s.versions[resource] = ""
	}
}

// dropSharedWords removes the first words of four stems in five, since they tell none apart.
// A stem keeps them if it would become another.
func dropSharedWords(stems []*stem) {
	const fewest = 3
	sharing, depth := stems, 0
	for {
		largest := largestOf(families(sharing, depth+1))
		if len(largest) < fewest || 5*len(largest) < 4*len(stems) || hasOwnResource(largest, depth+1) {
			break
		}
		sharing, depth = largest, depth+1
	}

	exists := textsOf(stems)
	for _, s := range sharing {
		if !exists[text(s.words[depth:])] {
			s.words = s.words[depth:]
		}
	}
}

// nameSets calls team_members a team_member_set if there is a team_member, whose plural it would be.
func nameSets(stems []*stem) {
	exists := textsOf(stems)
	for _, s := range stems {
		last := len(s.words) - 1
		singular := append(slices.Clone(s.words[:last]), flect.Singularize(s.words[last]))
		if singular[last] != s.words[last] && exists[text(singular)] {
			s.words = slices.Concat(singular, []string{"set"})
		}
	}
}

func sortByWords(stems []*stem) {
	slices.SortStableFunc(stems, func(a, b *stem) int { return slices.Compare(a.words, b.words) })
}

// text is the same for daemon_set and daemonset, as their plurals would be.
func text(words []string) string {
	return strings.Join(words, "")
}

func textsOf(stems []*stem) map[string]bool {
	texts := map[string]bool{}
	for _, s := range stems {
		texts[text(s.words)] = true
	}
	return texts
}
