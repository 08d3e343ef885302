package suggest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// enough is the share that the kinds of an answer must hold together.
	enough = 0.55
	// A kind fits as well as the best when it has this part of the best's share.
	rival = 0.45
	// maxKinds is the most that an answer offers; more is no answer.
	maxKinds = 4
	// neverCertain is the most confidence that names alone can give.
	neverCertain = 0.99
	// spareShare is what that always leaves for a data source beside a resource.
	spareShare = 1 - neverCertain
)

// Guess is a reference that an input may be missing.
type Guess struct {
	Resource, Path, Target string
	// Attribute is empty for the external name.
	Attribute  string
	Confidence float64
	Reason     string
}

type ranked struct {
	match
	share float64
	// most bounds the confidence: one of three namesakes is right one time in three.
	most float64
}

// An answer has no kinds when the field is taken for no reference.
type answer struct {
	field *field
	kinds []ranked
	// late is set when the answer came only with the data sources.
	late bool
}

// Guesses answers for every input, in order of resource and path. An input has
// several guesses, the best first, when several kinds fit about equally well.
func Guesses(all []Resource) []Guess {
	resources, lookUps := kindsOf(all)

	// The resources are answered alone first, so that no data source changes those answers.
	c := newCatalog(resources)
	var answers []*answer
	for _, k := range resources {
		for _, f := range k.inputs {
			answers = append(answers, &answer{field: f, kinds: c.answer(f)})
		}
	}
	if len(lookUps) > 0 {
		answers = c.withLookUps(answers, lookUps)
	}
	breakCycles(answers)

	var out []Guess
	for _, a := range answers {
		out = append(out, a.guesses()...)
	}
	slices.SortStableFunc(out, func(a, b Guess) int { return cmp.Compare(a.Resource, b.Resource) })
	return out
}

func (c *catalog) answer(f *field) []ranked {
	return choose(rank(c.matches(f.of, f)))
}

func (a *answer) guesses() []Guess {
	var out []Guess
	for _, m := range a.kinds {
		reason := m.reason(a.field.of, a.field)
		if len(a.kinds) > 1 {
			reason = fmt.Sprintf("one of %d kinds that fit: %s", len(a.kinds), reason)
		}
		out = append(out, Guess{
			Resource: a.field.of.Name, Path: a.field.Path, Target: m.kind.Name, Attribute: m.source.attribute,
			Confidence: math.Round(min(m.share, m.most)*100) / 100,
			Reason:     reason,
		})
	}

	spare, ok := a.lookUpChoice()
	if ok {
		out = append(out, spare)
	}
	return out
}

// breakCycles withdraws the weakest answer of each ring of required fields.
// Such a ring could never be created, so one of its answers must be wrong.
func breakCycles(answers []*answer) {
	required := slices.DeleteFunc(slices.Clone(answers), func(a *answer) bool { return !a.field.Required || len(a.kinds) != 1 })
	strength := func(a *answer) float64 {
		share := a.kinds[0].share
		if a.kinds[0].kind.descendsFrom(a.field.of) {
			share = 0 // The part needs the whole, not the whole its part.
		}
		if a.late {
			return share - 2 // It yields to every answer among resources.
		}
		return share
	}
	slices.SortStableFunc(required, func(a, b *answer) int { return cmp.Compare(strength(b), strength(a)) })
	needs := map[*kind][]*kind{}
	for _, a := range required {
		seen := map[*kind]bool{}
		for queue := []*kind{a.kinds[0].kind}; len(queue) > 0; queue = queue[1:] {
			if k := queue[0]; !seen[k] {
				seen[k], queue = true, append(queue, needs[k]...)
			}
		}
		if seen[a.field.of] {
			a.kinds = nil
		} else {
			needs[a.field.of] = append(needs[a.field.of], a.kinds[0].kind)
		}
	}
}

// rank shares one out among the matches and "no reference", by their odds. It
// returns the best match and its rivals.
func rank(matches []match) []ranked {
	best, total := math.Inf(-1), 1.0
	var namesakes [maxNameWords + 2]float64 // By the words that they share with the field.
	for _, m := range matches {
		best, total = max(best, m.points), total+math.Exp(m.points)
		if m.byChance {
			namesakes[len(m.stem)]++
		}
	}
	var out []ranked
	least := best + math.Log(rival)
	for _, m := range matches {
		if m.points < least {
			continue
		}
		r := ranked{m, math.Exp(m.points) / total, neverCertain}
		if m.byChance {
			r.most = min(r.most, 1/namesakes[len(m.stem)])
		}
		out = append(out, r)
	}
	slices.SortFunc(out, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.points, a.points), cmp.Compare(len(a.kind.words), len(b.kind.words)), cmp.Compare(a.kind.Name, b.kind.Name))
	})
	return out
}

func choose(rivals []ranked) []ranked {
	total := 0.0
	for _, r := range rivals {
		total += r.share
	}
	if len(rivals) > maxKinds || total < enough {
		return nil
	}
	return rivals
}
