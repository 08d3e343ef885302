package overtime

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

var (
	histories = flag.Uint64("histories", 12, "how many random histories to play at once")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first of them")
)

// A round has one step of every history. They share the provider, so they go in step.
type round struct {
	// down is set when the provider misses the step, and slow when a step may take the grace period.
	down, slow bool
}

func rounds() []round {
	all := make([]round, 16)
	all[3].down, all[6].slow, all[9].down, all[12] = true, true, true, round{down: true, slow: true}
	return all
}

// A history is one Thing, its pools, and a user with one tool.
type history struct {
	site
	model

	seed   uint64
	random *rand.Rand
	tool   tool
	thing  rig.Object
	lastID int
	log    []string

	// id is the Thing's at the vendor. That had the values before when this round began, after some writes.
	id     string
	before values
	writes int
	// mayStop is set when the step has lost the record, and finish ends the step once the vendor has caught up.
	mayStop bool
	finish  func()
}

func newHistory(s site, seed uint64) *history {
	return &history{
		site: s, seed: seed, random: rand.New(rand.NewPCG(seed, 20)), tool: allTools()[seed/2%3], thing: s.object("Thing", "x"), lastID: 100,
		model: model{pools: map[poolName]*pool{}, wishes: map[field]wish{}, chosen: map[field][]poolName{}},
	}
}

// In any history, each value in each write is the one from before the step or the one that the
// model has after it, and a step that changes nothing in the model makes no write.
func randomHistories(t *testing.T, w *world) {
	w.Create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shared}}")
	var all []*history
	for seed := *firstSeed; seed < *firstSeed+*histories; seed++ {
		all = append(all, newHistory(w.site(t, seed%2 == 1), seed))
	}

	all = advance(t, all, (*history).begin)
	for _, r := range rounds() {
		if r.down {
			w.provider.Kill()
		}
		all = advance(t, all, func(h *history) { h.step(r) })
		if r.down {
			w.provider.Restart(t)
		}
		all = advance(t, all, (*history).settle)
	}
	t.Logf("%d of %d histories took %d steps each, and the vendor got %d writes",
		len(all), *histories, len(rounds()), len(w.vendor.Writes("")))
}

// advance returns the histories that have not failed.
func advance(t *testing.T, all []*history, do func(*history)) []*history {
	var wg sync.WaitGroup
	for _, h := range all {
		wg.Go(func() {
			t.Run(strconv.FormatUint(h.seed, 10), func(t *testing.T) {
				h.t = t
				defer h.explain()
				do(h)
			})
		})
	}
	wg.Wait()
	return slices.DeleteFunc(all, func(h *history) bool { return h.t.Failed() })
}

func (h *history) note(format string, args ...any) {
	h.log = append(h.log, fmt.Sprintf(format, args...))
}

func (h *history) explain() {
	if h.t.Failed() {
		h.t.Logf("-first-seed=%d -histories=1, with %s:\n%s", h.seed, h.tool, strings.Join(h.log, "\n"))
	}
}

func (h *history) begin() {
	for _, shared := range slices.Compact([]bool{false, h.namespace != ""}) {
		for i, name := range []string{"d", "b", "c", "e"} {
			h.addPool(poolName{name, shared}, []string{"red", "blue"}[i%2])
		}
	}
	// The provider's cache has the pools once it has given the last one's size.
	last := h.poolNames()[len(h.model.pools)-1]
	h.sent(h.apply("probe", wish{refs: []string{last.name}, shared: last.shared}.yaml(statusField)[0]))
	h.object("Thing", "probe").StartDeleting(h.t)

	for _, f := range allFields() {
		h.edit(f, h.anyWish(f))
	}
	h.commit()
	h.choose()
	h.id, h.before = h.site.id(h.thing), h.values()
	h.writes = len(h.vendor.Writes(h.thingName()))
	h.settle()
}

func (h *history) thingName() string {
	return `"name":"` + h.thing.Name + `"`
}

// settle waits for the model's values and report, and then checks the round's writes.
func (h *history) settle() {
	h.thing.Wait(h.t, h.agrees)
	if h.finish != nil {
		h.finish()
	}
	h.reconcile(h.thing)
	h.thing.Wait(h.t, h.agrees)

	after, writes := h.values(), h.vendor.Writes(h.thingName())
	for _, write := range writes[h.writes:] {
		sent := h.valuesIn(write.Body)
		isWrong := func(f field) bool { return !slices.Equal(sent[f], h.before[f]) && !slices.Equal(sent[f], after[f]) }
		if write.Method != "PUT" || maps.EqualFunc(h.before, after, slices.Equal) || slices.ContainsFunc(allFields(), isWrong) {
			h.t.Errorf("on the way from\n%v to\n%v, the vendor got a %s of\n%v", h.before, after, write.Method, sent)
		}
	}
	h.note("  => %v", after)
	h.before, h.writes, h.mayStop, h.finish = after, len(writes), false, nil
}

func (h *history) agrees(u *unstructured.Unstructured) error {
	if h.mayStop && rig.HasCondition(u, "Synced", "False", "yet to be restored", refresh) == nil {
		h.note("refresh, as the message says")
		h.annotate(h.thing, refresh, strconv.Itoa(len(h.log)))
		h.mayStop = false
		clear(h.chosen)
		h.choose()
	}
	if got, want := h.valuesIn(h.vendor.Object("thing", h.id)), h.values(); !maps.EqualFunc(got, want, slices.Equal) {
		return errors.Errorf("the vendor has\n%v, want\n%v; the object has %s and %s",
			got, want, rig.Field(u, "spec.forProvider"), u.GetAnnotations()[resolved])
	}
	if err := rig.Ready(u); err != nil {
		return err
	}
	return rig.HasCondition(u, "References", map[bool]string{true: "False", false: "True"}[h.reports()])
}

// valuesIn reads a Thing as the vendor has it.
func (h *history) valuesIn(text string) values {
	var thing struct {
		PoolID  int   `json:"pool_id"`
		PoolIDs []int `json:"pool_ids"`
		MoreIDs []int `json:"more_ids"`
		Size    int
		Tags    []string
		Query   string
		Owners  struct{ K int }
		Rule    [1]struct {
			PoolID int `json:"pool_id"`
		}
	}
	rig.Must(h.t, json.Unmarshal([]byte(text), &thing))
	numbers := func(texts []string) (ids []int) {
		for _, text := range texts {
			id, err := strconv.Atoi(text)
			rig.Must(h.t, err)
			ids = append(ids, id)
		}
		return ids
	}
	all := values{
		oneField: {thing.PoolID}, statusField: {thing.Size}, keyField: {thing.Owners.K}, blockField: {thing.Rule[0].PoolID},
		listField: thing.PoolIDs, appendedField: thing.MoreIDs, setField: numbers(thing.Tags),
		joinedField: numbers(strings.FieldsFunc(thing.Query, func(r rune) bool { return r == '+' })),
	}
	slices.Sort(all[setField])
	maps.DeleteFunc(all, func(_ field, ids []int) bool { return len(ids) == 0 || slices.Equal(ids, []int{0}) })
	return all
}

func (h *history) commit() {
	h.note("commit %s", h.forProvider())
	h.commitWith(h.tool, "x", h.id, h.forProvider())
}
