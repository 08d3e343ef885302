package watch

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"k8s.io/apimachinery/pkg/types"
)

// The watches themselves are tested on a real API server, in e2e/overtime.

// A graph has, for each object, those that it refers to.
type graph map[int][]int

func (g graph) reaches(from, to int, seen map[int]bool) bool {
	seen[from] = true
	return from == to || slices.ContainsFunc(g[from], func(next int) bool {
		_, there := g[next]
		return there && !seen[next] && g.reaches(next, to, seen)
	})
}

func (g graph) leads(from, to int) bool {
	return g.reaches(from, to, map[int]bool{})
}

// Whatever the graph, an object goes only after all that lead to it but those in
// a cycle with it, and everything goes that no live object leads to.
func TestDeletionIsOrderedAndEnds(t *testing.T) {
	named := func(i int) node { return node{NamespacedName: types.NamespacedName{Name: strconv.Itoa(i)}} }
	cycles := 0
	for seed := range uint64(500) {
		random, g, live := rand.New(rand.NewPCG(seed, 0)), graph{}, map[int]bool{}
		const n = 7
		for i := range n {
			g[i], live[i] = random.Perm(n)[:random.IntN(3)], random.IntN(8) == 0
		}
		referrersOf := func(target node) (found []referrer, _ error) {
			for from, to := range g {
				if slices.ContainsFunc(to, func(i int) bool { return named(i) == target }) {
					found = append(found, referrer{named(from), !live[from]})
				}
			}
			return found, nil
		}
		for range n {
			for _, i := range random.Perm(n) {
				if holders, _ := holdersOf(named(i), referrersOf); g[i] == nil || live[i] || len(holders) > 0 {
					continue
				}
				for from := range g {
					if from != i && g.leads(from, i) {
						cycles++
						if live[from] || !g.leads(i, from) {
							t.Fatalf("seed %d: %d goes before %d in %v", seed, i, from, g)
						}
					}
				}
				delete(g, i)
			}
		}
		for i := range g {
			held := false
			for from := range g {
				held = held || (live[from] && g.leads(from, i))
			}
			if !held {
				t.Fatalf("seed %d: %d never goes in %v", seed, i, g)
			}
		}
	}
	if cycles == 0 {
		t.Error("no graph had a cycle")
	}
}
