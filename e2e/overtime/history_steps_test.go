package overtime

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

func pick[T any](r *rand.Rand, from ...T) T {
	return from[r.IntN(len(from))]
}

// step does one thing to the cluster and to the model.
func (h *history) step(r round) {
	spare, hasSpare := h.sparePool()
	lost := slices.DeleteFunc(h.poolNames(), func(n poolName) bool { return !h.isLost(n) })
	// Nothing but the record knows what a lost pool gave.
	losesRecord := r.down && h.tool == kubectlReplace

	switch n := h.random.IntN(20); {
	case r.slow && hasSpare && n < 10:
		h.relabel(spare)
	case len(lost) > 0 && (n < 4 || losesRecord):
		h.bringBack(pick(h.random, lost...))
	case n < 4 && !r.down:
		h.restore()
	case n == 4 && hasSpare:
		h.flap(spare)
	case (n == 5 || n == 6) && hasSpare:
		h.lose(spare)
	case n == 7 && hasSpare && !h.isNamed(spare):
		h.deleteAtTheVendor(spare)
	case n == 8 && hasSpare:
		h.recreate(spare)
	case n == 9:
		h.addPool(poolName{fmt.Sprint(pick(h.random, "a", "z"), h.lastID), h.anyNamespace()}, h.anyTeam())
	default:
		for _, i := range h.random.Perm(len(allFields()))[:h.random.IntN(4)] {
			h.edit(allFields()[i], h.anyWish(allFields()[i]))
		}
		h.commit()
		if losesRecord {
			h.preferValues(h.before)
			h.mayStop = true
		}
	}
	h.choose()
}

func (h *history) anyTeam() string {
	return pick(h.random, "red", "blue")
}

func (h *history) anyNamespace() (shared bool) {
	return h.namespace != "" && h.random.IntN(3) == 0
}

func (h *history) poolNames() []poolName {
	return slices.SortedFunc(maps.Keys(h.model.pools), func(a, b poolName) int { return h.model.pools[a].id - h.model.pools[b].id })
}

// sparePool returns one without which every selector still has a match.
func (h *history) sparePool() (poolName, bool) {
	n := pick(h.random, h.poolNames()...)
	return n, !h.isLost(n) && len(h.live(h.model.pools[n].team, n.shared)) > 1
}

func (h *history) isNamed(n poolName) bool {
	return slices.ContainsFunc(allFields(), func(f field) bool { return slices.Contains(h.wishes[f].named(), n) })
}

// anyWish often asks for what the field has, in another way.
func (h *history) anyWish(f field) wish {
	w, had := wish{shared: h.anyNamespace()}, h.targets(f)
	switch sort := h.random.IntN(10); {
	case sort == 0 && len(h.wishes[f].literal) == 0: // Late initialization puts a literal back, as in plain upjet.
		return wish{}
	case sort == 1:
		return wish{literal: h.before[f]}
	case sort == 2 && len(had) > 0 && !slices.ContainsFunc(had, h.isLost):
		w.shared = had[0].shared
		for _, n := range had {
			if !slices.Contains(w.refs, n.name) {
				w.refs = append(w.refs, n.name)
			}
		}
		return w
	case sort < 7 && f != keyField:
		w.team = h.anyTeam()
	}
	if w.team == "" || (f == appendedField && h.random.IntN(2) == 0) {
		live := h.live("", w.shared)
		for _, i := range h.random.Perm(len(live))[:2] {
			if len(w.refs) == 0 || !f.isSingle() {
				w.refs = append(w.refs, live[i].name)
			}
		}
	}
	if h.random.IntN(8) == 0 || (f == appendedField && h.random.IntN(2) == 0) {
		w.literal = []int{1 + h.random.IntN(9)}
	}
	return w
}

func (h *history) siteOf(n poolName) site {
	s := h.site
	if n.shared {
		s.namespace = "shared"
	}
	return s
}

func (h *history) poolObject(n poolName) rig.Object {
	return h.siteOf(n).object("Pool", n.name)
}

func (h *history) createPool(n poolName) {
	p := h.model.pools[n]
	h.siteOf(n).pools(fmt.Sprintf("%s=%d,%s", n.name, p.id, p.team))
}

func (h *history) observePool(n poolName) {
	h.poolObject(n).PatchStatus(h.t, fmt.Sprintf(`{"atProvider":{"size":%d}}`, h.model.pools[n].id))
}

// pause gives the provider a chance to see a step half done.
func (h *history) pause() {
	time.Sleep(time.Duration(h.random.IntN(300)) * time.Millisecond)
}

func (h *history) addPool(n poolName, team string) {
	h.lastID++
	h.model.pools[n] = &pool{id: h.lastID, team: team}
	h.note("create %v as %+v", n, *h.model.pools[n])
	h.createPool(n)
	h.observePool(n)
}

func (h *history) recreate(n poolName) {
	h.note("delete %v, to create it again", n)
	h.poolObject(n).Delete(h.t)
	h.pause()
	h.addPool(n, h.model.pools[n].team)
}

func (h *history) lose(n poolName) {
	h.note("delete %v, which stays at the vendor", n)
	h.model.pools[n].lost = true
	h.startDeletingPool(h.poolObject(n), orphan)
	h.pause()
	h.finishDeletingPool(h.poolObject(n))
}

func (h *history) bringBack(n poolName) {
	h.note("restore %v", n)
	h.model.pools[n].lost = false
	h.createPool(n)
	h.pause()
	h.observePool(n)
}

func (h *history) deleteAtTheVendor(n poolName) {
	h.note("delete %v at the vendor", n)
	h.startDeletingPool(h.poolObject(n), destroy)
	h.finish = func() { h.finishDeletingPool(h.poolObject(n)) }
	delete(h.model.pools, n)
}

func (h *history) flap(n poolName) {
	h.note("take the label off %v for a moment", n)
	h.label(h.poolObject(n), "none")
	h.pause()
	h.label(h.poolObject(n), h.model.pools[n].team)
}

func (h *history) relabel(n poolName) {
	p := h.model.pools[n]
	p.team = map[string]string{"red": "blue", "blue": "red"}[p.team]
	h.note("label %v %s", n, p.team)
	h.label(h.poolObject(n), p.team)
}

// restore deletes the stack, all of which stays at the vendor, and brings it back. Both go in any order.
func (h *history) restore() {
	backup, fromGit := h.thing.Get(h.t), h.random.IntN(2) == 0
	h.note("tear down, and restore (from Git: %t)", fromGit)
	teardown, restore := [][]func(){{func() { h.thing.Delete(h.t) }}}, [][]func(){{func() { h.restoreBackup(backup) }}}
	if fromGit {
		restore[0][0] = h.commit
	}
	for _, n := range h.poolNames() {
		o := h.poolObject(n)
		teardown = append(teardown, []func(){func() { h.startDeletingPool(o, orphan) }, func() { h.finishDeletingPool(o) }})
		restore = append(restore, []func(){func() { h.createPool(n) }, func() { h.observePool(n) }})
	}
	h.interleave(teardown)
	h.interleave(restore)
}

// interleave keeps only the order within each sequence.
func (h *history) interleave(sequences [][]func()) {
	for len(sequences) > 0 {
		i := h.random.IntN(len(sequences))
		sequences[i][0]()
		sequences[i] = sequences[i][1:]
		if len(sequences[i]) == 0 {
			sequences = slices.Delete(sequences, i, i+1)
		}
		h.pause()
	}
}

// restoreBackup goes as Velero does: status is left out, and the fields get their owners back afterwards.
func (h *history) restoreBackup(backup *unstructured.Unstructured) {
	u := backup.DeepCopy()
	delete(u.Object, "status")
	u.SetResourceVersion("")
	u.SetUID("")
	u.SetManagedFields(nil)
	rig.Must(h.t, h.Client.Create(h.t.Context(), u))
	h.thing.Patch(h.t, toJSON(map[string]metav1.ObjectMeta{"metadata": {ManagedFields: backup.GetManagedFields()}}))
}
