package upgrade

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/schema/crddiff"
)

// Input is two generations.
type Input struct {
	// Before is nil when the first left no lock.
	Before, After Lock
	// CRDs has how theirs differ, and is nil when that is not known.
	CRDs Differences
	// InSchema has the new schema's resources, generated or not. It is empty when that is not known.
	InSchema map[string]bool
}

// A Finding is one change.
type Finding struct {
	// Path is Terraform's, and Field the manifest's. Both are empty for a whole resource.
	Resource, Kind, Path, Field string
	Change                      string
	Harm                        crddiff.Harm
	// RenamedTo is a guess, for an argument that has gone.
	RenamedTo string
}

// A Report has the findings by what is to become of them.
type Report struct {
	// Breaks are a new schema's. They stop generation unless they are accepted.
	Breaks []Finding
	// Converted would be breaks, had the author not raised the resource's version.
	Converted []Finding
	// Additions are the new resources, and what a new schema changes at no harm.
	Additions []Finding
	// Authors are what the configuration changes.
	Authors []Finding

	before, after Lock
}

// Compare finds what users of the first generation will meet in the second.
func Compare(in Input) Report {
	r := Report{before: in.Before, after: in.After}
	known := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(in.After)) {
		was, is := in.Before[name], in.After[name]
		kinds := is.Kinds
		if was != nil {
			kinds = slices.Compact(slices.Sorted(slices.Values(slices.Concat(was.Kinds, is.Kinds))))
		}
		var differences []crddiff.Difference
		for _, kind := range kinds {
			differences, known[kind] = append(differences, in.CRDs[kind]...), true
		}

		switch {
		case was != nil:
			r.compareResource(name, differences, in.CRDs != nil)
		case in.Before != nil:
			r.Additions = append(r.Additions, Finding{Resource: name, Kind: is.kind(), Change: crddiff.Added})
		default:
			r.guess(name, is.kind(), differences)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(in.Before)) {
		gone := Finding{Resource: name, Kind: in.Before[name].kind(), Change: "left the schema", Harm: crddiff.Unreadable}
		switch {
		case in.After[name] != nil:
		case len(in.InSchema) == 0:
			gone.Change = "is no longer generated, perhaps because it left the schema"
			r.Breaks = append(r.Breaks, gone)
		case in.InSchema[name]:
			gone.Change = "is no longer generated"
			r.Authors = append(r.Authors, gone)
		default:
			r.Breaks = append(r.Breaks, gone)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(in.CRDs)) {
		if short, _, _ := strings.Cut(kind, "."); in.Before == nil && !known[kind] {
			r.guess(kind, short, in.CRDs[kind])
		}
	}
	r.Authors, r.Breaks = onceEach(r.Authors), onceEach(r.Breaks)
	return r
}

func (r *Report) compareResource(name string, differences []crddiff.Difference, hasCRDs bool) {
	was, is := r.before[name], r.after[name]
	changes := changedFields(name, was, is)
	requires := slices.ContainsFunc(changes, func(c *fieldChange) bool { return c.requires })

	shown := map[*fieldChange]crddiff.Difference{}
	for _, d := range differences {
		c := causeOf(d.Path, changes)
		switch worst, seen := shown[c]; {
		case c != nil && d.Version == is.Versions[0]:
			if !seen || isWorse(d, worst) {
				shown[c] = d
			}
		case d.Path == "spec" && requires: // One rule stands for many required fields.
		default:
			r.addAuthors(name, is.kind(), d)
		}
	}

	isRaised := slices.Contains(is.Versions[1:], was.Versions[0])
	isNew := func(d crddiff.Difference) bool {
		return d.Version == "" && d.Path == "" && d.Change == crddiff.CRDIsNew
	}
	crdsKnow := hasCRDs && was.Versions[0] == is.Versions[0] && !slices.ContainsFunc(differences, isNew)
	for _, c := range changes {
		d, isShown := shown[c]
		if isShown {
			c.Field, c.Change = d.Path, cmp.Or(c.Change, d.Change)
		}
		if crdsKnow && !c.requires && c.Change != crddiff.Added {
			c.Harm = d.Harm
		}
		switch {
		case c.Change == "" || (crdsKnow && !isShown && !c.requires):
		case c.Harm == crddiff.Harmless:
			r.Additions = append(r.Additions, c.Finding)
		case isRaised:
			r.Converted = append(r.Converted, c.Finding)
		default:
			r.Breaks = append(r.Breaks, c.Finding)
		}
	}
}

// isWorse prefers, at the same harm, the field that users write.
func isWorse(a, b crddiff.Difference) bool {
	const written = "spec.forProvider"
	return a.Harm > b.Harm || (a.Harm == b.Harm && strings.HasPrefix(a.Path, written) && !strings.HasPrefix(b.Path, written))
}

func (r *Report) addAuthors(name, kind string, d crddiff.Difference) {
	f := Finding{Resource: name, Kind: kind, Field: d.Path, Change: d.Change, Harm: d.Harm}
	switch {
	case d.Harm == crddiff.Endangers: // Whoever drops a policy, it must not be by accident.
		r.Breaks = append(r.Breaks, f)
	case d.Harm != crddiff.Harmless || d.Change == crddiff.Added:
		r.Authors = append(r.Authors, f)
	}
}

// guess is for a tree that has no lock. It lays at the schema's door whatever a schema could have done.
func (r *Report) guess(name, kind string, differences []crddiff.Difference) {
	for _, d := range differences {
		isHelper := slices.ContainsFunc([]string{"Ref", "Refs", "Selector"}, func(suffix string) bool {
			return strings.HasSuffix(d.Path, suffix) && !strings.HasSuffix(d.Path, "SecretRef")
		})
		isOfField := strings.Contains(d.Path, "Provider.") && !isHelper
		requires := d.Harm > crddiff.Harmless && strings.HasSuffix(d.Change, "required")
		breaks := d.Harm >= crddiff.Loses || d.Change == crddiff.Removed || requires
		if breaks && (isOfField || d.Change == crddiff.CRDIsRemoved) {
			r.Breaks = append(r.Breaks, Finding{Resource: name, Kind: kind, Field: d.Path, Change: d.Change, Harm: d.Harm})
		} else {
			r.addAuthors(name, kind, d)
		}
	}
}

// onceEach makes one finding of a field's in each scope, and in forProvider, initProvider and atProvider.
func onceEach(findings []Finding) (once []Finding) {
	at := map[[4]string]int{}
	for _, f := range findings {
		key := [4]string{f.Resource, f.Path, cmp.Or(attributeOf(f.Field), f.Field), f.Change}
		i, seen := at[key]
		switch {
		case !seen:
			at[key], once = len(once), append(once, f)
		case isWorse(crddiff.Difference{Path: f.Field, Harm: f.Harm}, crddiff.Difference{Path: once[i].Field, Harm: once[i].Harm}):
			once[i] = f
		}
	}
	return once
}
