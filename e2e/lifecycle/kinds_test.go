package lifecycle

import (
	"flag"
	"maps"
	"regexp"
	"slices"
	"sync"
	"testing"
)

var only = flag.String("only", "", "drive only the resources that match this, even if they are known to fail")

type plugin struct {
	name  string
	start func(*testing.T) vendor
}

func plugins() []plugin {
	return []plugin{
		{"random", noVendor}, {"tls", noVendor}, {"time", noVendor}, {"null", noVendor}, {"local", startFolder},
		{"postgresql", startPostgres}, {"kubernetes", startKubernetes}, {"vault", startVault},
	}
}

func TestLifeCycle(t *testing.T) {
	for _, p := range plugins() {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			drive(t, p)
		})
	}
}

// drive takes a plugin's kinds through each phase together, so that one restart serves them all.
func drive(t *testing.T, p plugin) {
	f := readFixtures(t, p.name)
	w := newWorld(t, p, f)
	h := &herd{world: w}
	for _, resource := range chosen(f) {
		h.alive = append(h.alive, &life{object: w.object(resource, resource), resource: resource, fixture: f.Kinds[resource]})
	}
	if len(h.alive) == 0 {
		t.Fatal("no kind is to run")
	}

	h.phase("created", (*life).created)
	h.readAgain("after a restart", func() { w.provider.Restart(t) })
	h.phase("updated", (*life).updated)
	h.readAgain("after the update", func() {})
	w.provider.ShowsNoSecret(t)
	h.phase("deleted", (*life).deleted)
}

func chosen(f fixtures) []string {
	if *only == "" {
		return f.passing()
	}
	wanted := regexp.MustCompile(*only)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.Kinds)), func(name string) bool { return !wanted.MatchString(name) })
}

// A herd is the lives that have not failed so far.
type herd struct {
	*world

	alive []*life
}

// readAgain wants nothing to come of a read. An event is sent some time after its write, hence the waits.
func (h *herd) readAgain(when string, first func()) {
	h.provider.WaitQuiet(h.t)
	h.each("counted "+when, (*life).countWrites)
	first()
	h.each("read "+when, (*life).reconcile)
	h.provider.WaitQuiet(h.t)
	h.phase("unchanged "+when, (*life).unchanged)
}

func (h *herd) phase(name string, step func(*life) error) {
	before := len(h.alive)
	h.each(name, step)
	h.t.Logf("%s: %d of %d", name, len(h.alive), before)
}

// each takes one step in every life at once. One that fails is paused, so that its retries do not disturb the rest.
func (h *herd) each(name string, step func(*life) error) {
	failures := make([]error, len(h.alive))
	var steps sync.WaitGroup
	for i, l := range h.alive {
		steps.Go(func() { failures[i] = step(l) })
	}
	steps.Wait()

	var passed []*life
	for i, l := range h.alive {
		if failures[i] == nil {
			passed = append(passed, l)
			continue
		}
		h.t.Errorf("%s is not %s: %v", l.resource, name, failures[i])
		_ = l.annotate("crossplane.io/paused", "true") // It may never have been applied.
	}
	h.alive = passed
}
