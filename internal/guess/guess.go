package guess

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
}

// Guesses answers for every input, in order of resource and path. An input has
// several guesses, the best first, when several kinds fit about equally well.
func (c *Catalog) Guesses() []Guess {
	var out []Guess
	for _, k := range c.kinds {
		for _, f := range k.inputs {
			answer := choose(rank(c.matches(k, f)))
			for _, m := range answer {
				reason := m.reason(k, f)
				if len(answer) > 1 {
					reason = fmt.Sprintf("one of %d kinds that fit: %s", len(answer), reason)
				}
				out = append(out, Guess{
					Resource: k.Name, Path: f.Path, Target: m.kind.Name, Attribute: m.source.attribute,
					// Names alone never make it certain.
					Confidence: min(math.Round(m.share*100), 99) / 100,
					Reason:     reason,
				})
			}
		}
	}
	return out
}

// rank shares one out among the matches and "no reference", by their odds.
func rank(matches []match) []ranked {
	out, total := make([]ranked, len(matches)), 1.0
	for i, m := range matches {
		out[i] = ranked{m, math.Exp(m.points)}
		total += out[i].share
	}
	for i := range out {
		out[i].share /= total
	}
	slices.SortFunc(out, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.points, a.points), cmp.Compare(len(a.kind.words), len(b.kind.words)), cmp.Compare(a.kind.Name, b.kind.Name))
	})
	return out
}

func choose(all []ranked) []ranked {
	n, total := 0, 0.0
	for n < len(all) && all[n].share >= rival*all[0].share {
		total += all[n].share
		n++
	}
	if n > maxKinds || total < enough {
		return nil
	}
	return all[:n]
}
