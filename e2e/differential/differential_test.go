package differential

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
)

var (
	histories = flag.Int("histories", 2, "how many histories to play for each kind")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first")
)

const steps = 10

// build returns a provider whose cluster scope runs the CLI, and whose namespaced scope does not.
func build(t *testing.T) (dir string, env []string) {
	dir = rig.CopyModule(t, rig.Path("examples", "provider-inprocess"), "differential")
	for _, name := range []string{
		"config", "cmd/api", "internal/acme", "internal/clients", "internal/tfsdk",
		"internal/tfframework/crud.go", "internal/tfframework/resources.go",
	} {
		rig.Must(t, os.RemoveAll(filepath.Join(dir, name)))
	}
	rig.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	rig.Replace(t, filepath.Join(dir, "internal/tfframework/provider.go"), "newNetwork, newFirewall", "newBoard")

	env = rig.AcmeTerraform(t, dir)
	rig.DumpAcmeSchema(t, dir, env)
	env = append(env, "TERRAFORM_NATIVE_PROVIDER_PATH="+rig.GoDirect(t, dir))
	rig.Generate(t, dir)
	rig.Replace(t, filepath.Join(dir, "internal/controller/cluster/zz_setup.go"), "direct.Use(mgr, &o, pluginSchema())", "error(nil)")
	return dir, env
}

func TestTheVendorGetsTheSame(t *testing.T) {
	dir, env := build(t)
	c, behindCLI, behindDirect := rig.Start(t), mock.Records(t), mock.Records(t)
	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
	p := c.Run(t, rig.Build(t, dir, "./cmd/provider"), env,
		"-endpoint="+behindCLI.URL+","+behindDirect.URL, "-poll=24h", "-max-reconcile-rate=100")

	var all sync.WaitGroup
	turns := make(chan struct{}, 4) // The CLI needs the cores.
	for seed := *firstSeed; seed < *firstSeed+uint64(*histories); seed++ {
		for _, kind := range []string{"Panel", "Board"} {
			name := fmt.Sprint(strings.ToLower(kind), "-", seed)
			all.Go(func() {
				turns <- struct{}{}
				defer func() { <-turns }()
				t.Run(name, func(t *testing.T) {
					play(t, newHistory(seed), [2]side{
						{c, p, behindCLI, c.Object("cloud.acme.crossplane.io/v1alpha1", kind, "", name)},
						{c, p, behindDirect, c.Object("cloud.acme.m.crossplane.io/v1alpha1", kind, "default", name)},
					})
				})
			})
		}
	}
	all.Wait()
}

// A side is one of the two objects of a history.
type side struct {
	cluster  *rig.Cluster
	provider *rig.Provider
	vendor   *mock.Server
	rig.Object
}

func play(t *testing.T, h *history, sides [2]side) {
	var told []string
	same := func() {
		t.Helper()
		if diff := cmp.Diff(sides[0].outcome(t), sides[1].outcome(t)); diff != "" {
			t.Fatalf("after\n%s\nthe CLI (-) and the direct connector (+) differ:\n%s", strings.Join(told, "\n"), diff)
		}
	}
	for i := range steps + 1 {
		next := h.apply(h.policies) // The last, so that the deletion is allowed.
		if i < steps {
			next = h.next()
		}
		told = append(told, next.title)
		for _, s := range sides {
			next.do(t, s)
			s.settle(t)
		}
		same()
	}

	// The CLI has no state Secret, so this shows that each side is what it is taken for.
	states, err := sides[0].cluster.Kubectl("", "get", "secrets", "--all-namespaces", "--output=name")
	rig.Must(t, err)
	if n := strings.Count(states, "-"+sides[0].Name+"-"); n != 1 {
		t.Errorf("%d of the two objects have a state Secret", n)
	}

	rig.Delete(t, sides[0].Object, sides[1].Object)
	writes := sides[1].writes()
	if diff := cmp.Diff(sides[0].writes(), writes); diff != "" || len(writes) < 3 || !strings.HasPrefix(writes[len(writes)-1], "DELETE") {
		t.Fatalf("%d writes, of which these differ:\n%s", len(writes), diff)
	}
	if last := writes[len(writes)-1]; sides[1].Kind == "Panel" && !strings.Contains(last, `"timeouts":["7m0s","9m0s"]`) {
		t.Errorf("the author's timeouts are not in %s", last)
	}
	t.Logf("%d writes", len(writes))
}

func (s side) writes() (writes []string) {
	for _, w := range s.vendor.Writes("") {
		if w.Path == "/records/"+s.Name {
			writes = append(writes, w.Method+" "+w.Body)
		}
	}
	return writes
}

func (s side) outcome(t *testing.T) []string {
	u := s.Get(t)
	synced := rig.HasCondition(u, "Synced", "True") == nil
	return append(s.writes(), rig.Field(u, "spec.forProvider"), rig.Field(u, "status.atProvider"), fmt.Sprint("synced: ", synced))
}

// settle reconciles until that has changed nothing.
func (s side) settle(t *testing.T) {
	t.Helper()
	const most = 10
	var before []string
	for range most {
		s.provider.Reconcile(t, s.Object)
		u := s.Get(t)
		annotations := u.GetAnnotations()
		delete(annotations, "crossplane.io/reconcile-requested-at")

		now := append(s.outcome(t), fmt.Sprint(annotations), rig.Field(u, "status.conditions"))
		if slices.Equal(before, now) {
			return
		}
		before = now
	}
	t.Fatalf("%s does not settle: %s", s, s.Field(t, "status.conditions"))
}
