// Package suggest proposes references for a provider's inputs that have none.
//
//	suggestions := suggest.References(config.GetProvider())
//	err := suggest.WriteGo(os.Stdout, suggestions)
//
// It works from the names, types and descriptions in the Terraform schemas, so
// a suggestion is a guess for the author to check, and nothing is applied. What
// it does promise is that the suggestions, all added together, pass
// reference.NewPlan.
package suggest

import (
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	guess "github.com/typedref/typedref/internal/suggest"
	"github.com/typedref/typedref/pkg/types"
)

// A Suggestion is a kind that an input may point at.
type Suggestion struct {
	// Resource and Target are Terraform names, and Path is the input's.
	Resource string `json:"resource"`
	Path     string `json:"path"`
	Target   string `json:"target"`
	// Attribute is what to read from the target. It is empty for the external name.
	Attribute string `json:"attribute"`
	// Confidence is between 0 and 1. Those of one input add up to about 1 at most.
	Confidence float64 `json:"confidence"`
	// Reason is one line for people. Its wording may change.
	Reason string `json:"reason"`
}

// References returns the suggestions for a provider whose ConfigureResources
// has been called, in order of resource and path. Where several kinds fit one
// input it has a suggestion for each, the best first: together they are the
// choices of an AnyOf. A data source that finds what the one target makes
// follows it as a further choice. The provider is not changed.
func References(p *config.Provider) []Suggestion {
	out := []Suggestion{}
	if p == nil {
		return out
	}
	for _, g := range guess.Guesses(resources(p)) {
		if hasReference(p.Resources[g.Resource], g.Path) {
			continue
		}
		if slices.Contains(p.Resources[g.Target].ExternalName.OmittedFields, g.Attribute) {
			g.Attribute = "" // The external name stands for it.
		}
		out = append(out, Suggestion(g))
	}
	return sound(p, out)
}

func hasReference(r *config.Resource, path string) bool {
	for key := range r.References {
		if types.Normalize(key) == path {
			return true
		}
	}
	return false
}

type input struct{ resource, path string }

func (s Suggestion) input() input { return input{s.Resource, s.Path} }

// byInput groups the suggestions of each input, in order of first appearance.
func byInput(suggestions []Suggestion) [][]Suggestion {
	var groups [][]Suggestion
	at := map[input]int{}
	for _, s := range suggestions {
		i, ok := at[s.input()]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			at[s.input()] = i
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}
