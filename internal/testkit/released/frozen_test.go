package released

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/pipeline"
)

func TestMain(m *testing.M) {
	if err := os.Setenv(cache.Env, "off"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// No flag rewrites the fixtures, and this stops a search and replace.
func TestTheFixturesAreAsReleased(t *testing.T) {
	for name, want := range map[string]string{
		"b8371c2/input.txtar":   "e856a4fd56e4043a4d249068250868c723d67d138a30df4663cc00d140430ddd",
		"b8371c2/objects.txtar": "29cfc4ab8a887286209cb01a0aae7143fe23893a96f0927f5a5613ad386b61f0",
		"b8371c2/frozen.txtar":  "fe1479a7a83639520c7cd281c83d2c9ca107927b3e674f5d555ba111dd115e9e",
		"cda90e2/input.txtar":   "96bdf42f79c2601f135bf01d01775d2b6e1a00c67851acfed253649eeb15b059",
		"cda90e2/frozen.txtar":  "b624b50452153f660eef7620f84e122b657948fafb10118ea48d2afb8e29d699",
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(testmod.Read(t, "testdata", name)))); got != want {
			t.Errorf("%s has changed: restore it, and change the code until it passes", name)
		}
	}
}

func TestTheFirstReleasesObjectsResolveAsTheyDid(t *testing.T) {
	t.Parallel()
	dir := testmod.New(t, module)
	unpack(t, dir, First, "input", "objects")
	generate(t, dir, func(*config.Resource) {})
	wantTheReleasesOutcomes(t, dir)

	if _, err := project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "keep.yaml")); err != nil {
		t.Errorf("the release's other configuration no longer loads: %v", err)
	}
}

// The resolvers of a frozen version come from its markers alone.
func TestAFrozenVersionKeepsItsReferences(t *testing.T) {
	t.Parallel()
	for release, version := range map[string]string{First: "apis/cluster/people/v1alpha1", Last: "apis/dns/v1alpha1"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			dir, resolvers := testmod.New(t, module), version+"/zz_generated.typedref.go"
			unpack(t, dir, release, "input")
			generate(t, dir, func(*config.Resource) {})
			want := testmod.Read(t, dir, resolvers)

			unpack(t, dir, release, "frozen")
			generate(t, dir, func(r *config.Resource) {
				r.Version, r.PreviousVersions, r.References = "v1beta1", []string{"v1alpha1"}, nil
			})
			if diff := cmp.Diff(want, testmod.Read(t, dir, resolvers)); diff != "" {
				t.Errorf("the resolvers (-from today's markers +from the release's):\n%s", diff)
			}
			testmod.Go(t, dir, "build", "./"+version)
		})
	}
}

const module = "example.com/released"

// unpack writes some of a release's archives into a folder.
func unpack(tb testing.TB, dir, release string, archives ...string) {
	tb.Helper()
	for _, archive := range archives {
		text := testmod.Read(tb, filepath.Join("testdata", release), archive+".txtar")
		for _, f := range txtar.Parse([]byte(text)).Files {
			testmod.Write(tb, dir, f.Name, string(f.Data))
		}
	}
}

func generate(t *testing.T, dir string, edit func(*config.Resource)) {
	t.Helper()
	p, err := project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for name := range p.Config.Resources {
		edit(p.Cluster.Resources[name])
		if p.Namespaced != nil {
			edit(p.Namespaced.Resources[name])
		}
	}
	if err := pipeline.Generate(p.Cluster, p.Namespaced, dir, pipeline.WithCRDs(), pipeline.WithOutput(io.Discard)); err != nil {
		t.Fatal(err)
	}
}

func wantTheReleasesOutcomes(t *testing.T, dir string) {
	t.Helper()
	program := filepath.Join(dir, "resolve.exe")
	testmod.Write(t, dir, "cmd/resolve/main.go", testmod.Read(t, "testdata", "resolve/main.go"))
	testmod.Go(t, dir, "build", "-ldflags=-s -w", "-o", program, "./cmd/resolve")
	for _, file := range []string{"fresh.json", "stored.json"} {
		if diff := cmp.Diff(outcomes(t, testmod.Read(t, dir, file+".out")), outcomes(t, testmod.Run(t, dir, program, file))); diff != "" {
			t.Errorf("%s (-release +now):\n%s", file, diff)
		}
	}
}

// An outcome leaves out the annotations, which are migrated. stored.json shows
// that nothing in them is lost, since it has no targets to resolve again.
type outcome struct {
	Name        string
	ForProvider map[string]any
	Terraform   json.RawMessage
}

// dropChoices removes the references in which the release stored a selector's choice, which the record now has.
func dropChoices(value any) {
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			dropChoices(element)
		}
	case map[string]any:
		for selector, refs := range map[string]string{"teamIdSelector": "teamIdRef", "teamIdsSelector": "teamIdsRefs"} {
			if v[selector] != nil {
				delete(v, refs)
			}
		}
		for _, field := range v {
			dropChoices(field)
		}
	}
}

func outcomes(t *testing.T, text string) (all []outcome) {
	t.Helper()
	exact := json.NewDecoder(strings.NewReader(text))
	exact.UseNumber()
	if err := exact.Decode(&all); err != nil || len(all) == 0 {
		t.Fatalf("%v in %s", err, text)
	}
	for _, o := range all {
		dropChoices(o.ForProvider)
	}
	return all
}
