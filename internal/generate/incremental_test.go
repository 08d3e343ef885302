package generate

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/generate/wire"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/types/reference"
)

var soak = flag.Int("soak", 1, "multiplies the number of random edits")

const (
	demoModule    = "example.org/provider-demo"
	mostResources = 40
	// Every resource has a block of one name, so its types' names depend on
	// which resources share its group.
	demoResource = `{"block":{
		"attributes":{
			"peer_id":{"type":"number","optional":true}, "peer_ids":{"type":["set","number"],"optional":true},
			"label":{"type":"string","optional":true,"description":%q}, "serial_id":{"type":"number","computed":true}},
		"block_types":{"rule":{"nesting_mode":"list","block":{"attributes":{"peer_id":{"type":"number","required":true}}}}}}}`
)

// A demo is everything that an author can change between two runs.
type demo struct {
	resources    map[string]project.Resource
	descriptions map[string]string
	scopes       []string
	header       string
	handWritten  string
	keepFloat64  bool
	hooksOff     []string
	crds         bool
	// gone has the resources that have left the schema.
	gone []string
}

func newDemo(resources int) *demo {
	d := &demo{resources: map[string]project.Resource{}, descriptions: map[string]string{}, scopes: []string{definition.ScopeNamespaced}}
	for i := range resources {
		d.resources[demoName(i)] = project.Resource{ShortGroup: new(fmt.Sprint("group", i%2)), References: map[string]definition.Reference{
			"peer_id": {Choice: definition.Choice{TerraformName: demoName((i + 1) % resources)}},
		}}
	}
	for i := resources; i < mostResources; i++ {
		d.gone = append(d.gone, demoName(i))
	}
	return d
}

func demoName(i int) string { return fmt.Sprint("demo_any_thing", i) }

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// edits returns one of each kind of edit, in random order.
func (d *demo) edits(r *rand.Rand) []func() {
	// The first resource is left alone, so that the hand-written file is never
	// the last in its package, which would rightly keep its old group.
	anyName := func() string { return pick(r, slices.Sorted(maps.Keys(d.resources))[1:]...) }
	resource := func(edit func(*project.Resource)) func() {
		return func() {
			name := anyName()
			res := d.resources[name]
			edit(&res)
			d.resources[name] = res
		}
	}
	refer := func(paths []string, edit func(*definition.Reference)) func() {
		return resource(func(res *project.Resource) {
			ref := definition.Reference{Choice: definition.Choice{TerraformName: anyName()}}
			edit(&ref)
			res.References[pick(r, paths...)] = ref
		})
	}
	fields := []string{"peer_id", "peer_ids", "label", "rule.peer_id"}
	edits := []func(){
		refer(fields, func(*definition.Reference) {}),
		refer(fields, func(ref *definition.Reference) { ref.Attribute = new("serial_id") }),
		refer(fields, func(ref *definition.Reference) { ref.RefFieldName = fmt.Sprintf("Own%dRef", r.Uint32()) }),
		refer([]string{"peer_ids"}, func(ref *definition.Reference) { ref.Append = true }),
		resource(func(res *project.Resource) { clear(res.References) }),
		resource(func(res *project.Resource) { res.Kind = fmt.Sprint("Kind", r.Uint32()) }),
		resource(func(res *project.Resource) { res.ShortGroup = new(pick(r, "group0", "group1", "group2")) }),
		func() {
			d.resources[demoName(r.Int())] = project.Resource{References: map[string]definition.Reference{}}
		},
		func() {
			if name := anyName(); len(d.resources) > 2 {
				delete(d.resources, name)
				d.gone = append(d.gone, name)
				for _, res := range d.resources {
					maps.DeleteFunc(res.References, func(_ string, ref definition.Reference) bool { return ref.TerraformName == name })
				}
			}
		},
		func() { d.descriptions[anyName()] = fmt.Sprint("Number ", r.Int()) },
		func() { d.header = fmt.Sprintln("// Copyright", r.Int()) },
		func() { d.handWritten = pick(r, "", "type RuleParameters struct{}", "var toThing1 int") },
		func() { d.keepFloat64 = !d.keepFloat64 },
		func() { d.hooksOff = []string{string(pick(r, wire.All()...))} },
		func() { d.scopes = []string{definition.ScopeNamespaced, definition.ScopeCluster}[:3-len(d.scopes)] },
	}
	r.Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
	return edits
}

func (d *demo) config(root string) Config {
	schema := project.Schema{Resources: map[string]json.RawMessage{}}
	for name := range d.resources {
		schema.Resources[name] = fmt.Appendf(nil, demoResource, d.descriptions[name])
	}
	p := project.New(project.Config{Prefix: "demo", Module: demoModule, Scopes: d.scopes, Resources: d.resources}, schema)
	c := Config{Cluster: p.Cluster, Namespaced: p.Namespaced, Root: root, HooksOff: d.hooksOff, CRDs: d.crds, Accept: d.gone}
	if d.keepFloat64 {
		c.PlanOptions = []reference.Option{reference.KeepFloat64()}
	}
	return c
}

func (d *demo) writeSources(t *testing.T, root string) {
	t.Helper()
	testmod.Write(t, root, layout.Header, d.header)
	testmod.Write(t, root, "apis/namespaced/group0/v1alpha1/own.go", "package v1alpha1\n"+d.handWritten+"\n")
}

// generate returns the tree's files after a run.
func (d *demo) generate(t *testing.T, root, cacheDir string, cores int) map[string]string {
	t.Helper()
	t.Setenv(cache.Env, cacheDir)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	d.writeSources(t, root)
	_, err := Run(t.Context(), d.config(root))
	check(t, err)
	return filesOf(t, root)
}

// fromScratch is the run that all others must equal: one core, and no history.
func (d *demo) fromScratch(t *testing.T) map[string]string {
	t.Helper()
	return d.generate(t, testmod.New(t, demoModule), "off", 1)
}

func filesOf(t *testing.T, root string) map[string]string {
	t.Helper()
	files := testmod.Files(t, root)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return files
}

func wantSameFiles(t *testing.T, what string, want, got map[string]string) {
	t.Helper()
	if !maps.Equal(want, got) {
		t.Fatalf("%s differs from a run from scratch (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

func TestOutputNeverDependsOnSpeed(t *testing.T) {
	// CRDs are slow to start, so they are compared after several edits at once.
	for _, tc := range []struct {
		crds          bool
		rounds, every int
	}{{false, 2, 1}, {true, 1, 7}} {
		t.Run(fmt.Sprint("crds=", tc.crds), func(t *testing.T) {
			r, d := rand.New(rand.NewPCG(1, uint64(tc.every))), newDemo(4)
			d.crds = tc.crds
			root, cacheDir := testmod.New(t, demoModule), t.TempDir()
			for round := range tc.rounds * *soak {
				for i, edit := range d.edits(r) {
					edit()
					if i%tc.every == 0 {
						wantSameFiles(t, fmt.Sprintf("the parallel, incremental run after edit %d.%d", round, i),
							d.fromScratch(t), d.generate(t, root, cacheDir, 4))
					}
				}
			}
			if len(filesOf(t, cacheDir)) < 2 {
				t.Error("nothing was cached")
			}
		})
	}
}

func TestDamagedCacheOnlyCostsTime(t *testing.T) {
	d, cacheDir := newDemo(3), t.TempDir()
	d.crds = true
	want := d.generate(t, testmod.New(t, demoModule), cacheDir, 2)
	whole := filesOf(t, cacheDir)
	names := slices.Sorted(maps.Keys(whole))
	names = slices.DeleteFunc(names, func(name string) bool { return filepath.Dir(name) == "." })
	for i, name := range names {
		entry := whole[name]
		testmod.Write(t, cacheDir, name, []string{
			"", entry[:len(entry)/2], strings.Replace(entry, "Thing", "Thong", 1), whole[names[(i+1)%len(names)]],
		}[i%4])
	}
	if len(names) < 4 {
		t.Fatalf("only %d files could be damaged", len(names))
	}
	wantSameFiles(t, "a run on a damaged cache", want, d.generate(t, testmod.New(t, demoModule), cacheDir, 2))
	mended := filesOf(t, cacheDir)
	wantSameFiles(t, "a run on the mended cache", want, d.generate(t, testmod.New(t, demoModule), cacheDir, 2))
	if !maps.Equal(mended, filesOf(t, cacheDir)) {
		t.Error("a third run wrote to the cache, so the second did not mend it")
	}
}

const childRoot, childResources = "TYPEDREF_TEST_ROOT", "TYPEDREF_TEST_RESOURCES"

func TestMain(m *testing.M) {
	root := os.Getenv(childRoot)
	if root == "" {
		m.Run()
		return
	}
	var resources int
	_, err := fmt.Sscan(os.Getenv(childResources), &resources)
	if err == nil {
		_, err = Run(context.Background(), newDemo(resources).config(root))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// child generates in a process of its own.
func child(t *testing.T, root, cacheDir string, resources int) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env = append(os.Environ(), childRoot+"="+root, fmt.Sprint(childResources, "=", resources), cache.Env+"="+cacheDir)
	cmd.Stderr = os.Stderr
	return cmd
}

func TestNextRunMendsAKilledOne(t *testing.T) {
	// The next run has another config, so it cannot just finish the job.
	next := newDemo(3)
	want := next.fromScratch(t)
	for moment, pattern := range map[string]string{
		"while caching":   "cache/*/*-a",
		"while staging":   "provider/apis/*/*/*/*.typedref-tmp",
		"while replacing": "provider/apis/namespaced/group0/v1alpha1/zz_thing10_types.go",
	} {
		t.Run(moment, func(t *testing.T) {
			dir := t.TempDir()
			root, cacheDir := filepath.Join(dir, "provider"), filepath.Join(dir, "cache")
			check(t, os.Rename(testmod.New(t, demoModule), root))
			newDemo(2).generate(t, root, "off", 2)

			cmd := child(t, root, cacheDir, mostResources)
			check(t, cmd.Start())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			for len(ended) == 0 {
				if found, _ := filepath.Glob(filepath.Join(dir, pattern)); len(found) > 0 {
					_ = cmd.Process.Kill() // On a busy machine it may have won.
				}
				time.Sleep(200 * time.Microsecond)
			}
			if err := <-ended; cmd.ProcessState.Exited() {
				check(t, err)
				t.Log("the run ended before it could be killed")
			}
			wantSameFiles(t, "the run after a killed one", want, next.generate(t, root, cacheDir, 2))
		})
	}
}

func TestTwoRunsAtOnce(t *testing.T) {
	root, cacheDir := testmod.New(t, demoModule), t.TempDir()
	small, large := newDemo(19), newDemo(20)
	small.writeSources(t, root)
	var runs errgroup.Group
	runs.Go(child(t, root, cacheDir, 19).Run)
	runs.Go(child(t, root, cacheDir, 20).Run)
	check(t, runs.Wait())

	got, last := filesOf(t, root), small
	if _, ok := got["apis/namespaced/group1/v1alpha1/zz_thing19_types.go"]; ok {
		last = large
	}
	wantSameFiles(t, "the tree after two runs", last.fromScratch(t), got)
}
