package inprocess

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

func TestInProcess(t *testing.T) {
	t.Parallel()
	b := newBatch(start(t, example(), nil))
	for _, s := range b.scopes() {
		for _, kind := range []string{"Server", "Firewall"} {
			b.add(s, kind, "literals", literals)
			b.add(s, kind, "imports", imports)
			b.add(s, kind, "references", references)
			b.add(s, kind, "refused", refusedSpec)
		}
		// A server's quota is an int64, and a firewall's a float64.
		b.add(s, "Server", "quota", carriedQuota)
		b.add(s, "Firewall", "quota", refusedQuota)
		b.add(s, "Network", "quota", retypedQuota)
		b.add(s, "Route", "long", func(t *testing.T, s scenario) { route(t, s, long) })
		b.add(s, "Route", "odd", func(t *testing.T, s scenario) { route(t, s, odd) })
		b.add(s, "Network", "observe", func(t *testing.T, s scenario) { observeNetworks(t, s.scope, small, long, even, odd) })
		b.add(s, "Network", "name", badName)
		b.add(s, "Firewall", "target", badTarget)
	}
	b.add(b.scopes()[1], "all", "readme", readme)
	b.run(t)
}

// TestCLI has one run of each scenario, since OpenTofu is slow to start.
func TestCLI(t *testing.T) {
	env := rig.AcmeTerraform(t, example())
	t.Parallel()
	module := variant(t, "inprocess-cli", func(dir string) {
		clients, err := os.ReadFile("testdata/clients.go")
		rig.Must(t, err)
		rig.Must(t, os.WriteFile(filepath.Join(dir, "config", "clients.go"), clients, 0o600))
		configureFirewall(t, dir, vendorsQuota)
	})
	b := newBatch(start(t, module, env))
	blocking, async := b.scopes()[0], b.scopes()[1]
	b.add(async, "Firewall", "literals", literals)
	b.add(blocking, "Firewall", "imports", imports)
	b.add(async, "Server", "quota", refusedQuota)
	b.add(blocking, "Firewall", "quota", leftOutQuota)
	b.add(blocking, "Route", "odd", func(t *testing.T, s scenario) { route(t, s, odd) })
	b.add(blocking, "Firewall", "observed", referenceToObserved)
	b.run(t)
}

// A batch runs scenarios at once, so that they share one restart.
type batch struct {
	*world

	cases     map[string]func(*testing.T)
	arrived   sync.WaitGroup
	restarted chan struct{}
}

func newBatch(w *world) *batch {
	return &batch{world: w, cases: map[string]func(*testing.T){}, restarted: make(chan struct{})}
}

func (b *batch) add(s scope, kind, title string, run func(*testing.T, scenario)) {
	b.arrived.Add(1)
	arrive := sync.OnceFunc(b.arrived.Done)
	sc := scenario{
		scope: s, kind: kind,
		name:    strings.ToLower(s.name + "-" + kind + "-" + title),
		id:      fmt.Sprint(9007199254750001 + 2*len(b.cases)),
		restart: func() { arrive(); <-b.restarted },
	}
	b.cases[sc.name] = func(t *testing.T) {
		defer arrive()
		run(t, sc)
	}
}

func (b *batch) run(t *testing.T) {
	b.cases["restart"] = func(*testing.T) {
		defer close(b.restarted)
		b.arrived.Wait()
		b.provider.Restart(t)
	}
	together(t, b.cases)
}

// TestWithoutHooks is the control: plain upjet's faults, on the same provider.
func TestWithoutHooks(t *testing.T) {
	t.Parallel()
	module := variant(t, "inprocess-unhooked", func(dir string) {
		edit(t, filepath.Join(dir, "cmd", "generator", "main.go"), "pipeline.WithCRDs()",
			"pipeline.WithCRDs(), pipeline.WithoutHooks(pipeline.ExactNumbers, pipeline.Guard, pipeline.NumericID, pipeline.DecimalNames)")
	})
	s := start(t, module, nil).scopes()[0]
	together(t, map[string]func(*testing.T){
		"a rounded literal is sent": func(t *testing.T) {
			o := s.create(t, "Server", "literal", "", "networkId: "+odd)
			s.waitVendor(t, vendorPath(t, o), `"network_id":`+even)
			waitReady(t, o)
		},
		"an import overwrites the vendor's value": func(t *testing.T) {
			s.seed(t, "/servers/1", `{"name":"imported","network_id":`+odd+`}`)
			s.create(t, "Server", "imported", "1", "")
			s.waitVendor(t, "/servers/1", `"network_id":`+even)
		},
		"a numeric id fails": func(t *testing.T) {
			s.create(t, "Firewall", "numeric", "", "").WaitCondition(t, "Synced", "False", "cannot construct TF value")
		},
		"a templated ID has an exponent": func(t *testing.T) {
			s.create(t, "Route", "route", "", "networkId: "+long).WaitCondition(t, "Synced", "False", "1.2345678e+07:route")
		},
	})
}
