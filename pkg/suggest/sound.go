package suggest

import (
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	trconfig "github.com/typedref/typedref/pkg/config"
	"github.com/typedref/typedref/pkg/types/reference"
)

// sound keeps the suggestions that the Plan has nothing new to say about.
// Asking it leaves the rules of a valid reference in one place.
func sound(p *config.Provider, suggestions []Suggestion) []Suggestion {
	known := map[reference.Diagnostic]bool{}
	for _, d := range diagnose(p, nil) {
		known[d] = true
	}
	faulty := func(added []Suggestion) map[string]bool {
		resources := map[string]bool{}
		for _, d := range diagnose(p, added) {
			if !known[d] {
				resources[d.Resource] = true
			}
		}
		return resources
	}

	// A collision may be reported on either of its two fields. So a resource
	// with a fault gets its suggestions back one at a time, all such resources
	// in the same Plan. Those that need a data source come last, so that they
	// push out no other.
	doubtful := faulty(suggestions)
	lookUps, withoutLookUps := splitByTarget(suggestions)
	var kept []Suggestion
	waiting := map[string][][]Suggestion{}
	for _, choices := range slices.Concat(byInput(withoutLookUps), byInput(lookUps)) {
		if name := choices[0].Resource; doubtful[name] {
			waiting[name] = append(waiting[name], choices)
		}
	}
	dropped, closed := map[Suggestion]bool{}, map[input]bool{}
	for len(waiting) > 0 {
		var round []Suggestion
		for name, queue := range waiting {
			round, waiting[name] = append(round, queue[0]...), queue[1:]
			if len(queue) == 1 {
				delete(waiting, name)
			}
		}
		failed := faulty(slices.Concat(kept, round))
		for _, s := range round {
			if failed[s.Resource] {
				dropped[s] = true
				// A further choice does not stand in for the resource.
				closed[s.input()] = closed[s.input()] || !fieldspec.IsDataSource(s.Target)
			} else {
				kept = append(kept, s)
			}
		}
	}
	return slices.DeleteFunc(suggestions, func(s Suggestion) bool { return dropped[s] || closed[s.input()] })
}

func splitByTarget(suggestions []Suggestion) (lookUps, resources []Suggestion) {
	for _, s := range suggestions {
		if fieldspec.IsDataSource(s.Target) {
			lookUps = append(lookUps, s)
		} else {
			resources = append(resources, s)
		}
	}
	return lookUps, resources
}

// diagnose plans a copy of the provider that has the suggestions.
func diagnose(p *config.Provider, added []Suggestion) reference.Diagnostics {
	trial := *p
	trial.Resources = maps.Clone(p.Resources)
	for _, choices := range byInput(added) {
		name := choices[0].Resource
		if original := p.Resources[name]; trial.Resources[name] == original {
			r := *original
			r.References = config.References{}
			maps.Copy(r.References, original.References)
			trial.Resources[name] = &r
		}
		trial.Resources[name].References[choices[0].Path] = referenceTo(choices)
	}
	return reference.NewPlan(&trial).Diagnostics()
}

func referenceTo(choices []Suggestion) config.Reference {
	refs := make([]config.Reference, len(choices))
	for i, s := range choices {
		refs[i] = trconfig.To(s.Target)
		if s.Attribute != "" {
			refs[i] = trconfig.To(s.Target, trconfig.Attribute(s.Attribute))
		}
	}
	if len(refs) == 1 {
		return refs[0]
	}
	return trconfig.AnyOf(refs)
}
