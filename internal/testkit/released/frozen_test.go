package released

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/pipeline"
)

// No flag rewrites the fixtures, and this stops a search and replace.
func TestTheFixturesAreAsReleased(t *testing.T) {
	for name, want := range map[string]string{
		"b8371c2/input.txtar":    "e856a4fd56e4043a4d249068250868c723d67d138a30df4663cc00d140430ddd",
		"b8371c2/objects.txtar":  "29cfc4ab8a887286209cb01a0aae7143fe23893a96f0927f5a5613ad386b61f0",
		"b8371c2/output.txtar":   "d1b6e215476755935e79344d8a8c92e331bc91aaa6670f2465867aabedb2f406",
		"b8371c2/provider.txtar": "f6be884ddea767ed2d7c03644c01553903bfbd5be4f5c64ba645a45d0e07f219",
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(testmod.Read(t, "testdata", name)))); got != want {
			t.Errorf("%s has changed: restore it, and change the code until it passes", name)
		}
	}
}

func TestWhatTheReleaseMadeStillRuns(t *testing.T) {
	t.Setenv(cache.Env, "off")
	t.Run("untouched", func(t *testing.T) {
		t.Parallel()
		dir := unpackProvider(t)
		testmod.Go(t, dir, "build", "./internal/...")
		wantTheReleasesOutcomes(t, dir)
	})
	t.Run("generated again", func(t *testing.T) {
		t.Parallel()
		dir := unpackProvider(t)
		generate(t, dir, func(*config.Resource) {})
		wantTheReleasesOutcomes(t, dir)
	})
	// The resolvers of an older version come from its markers alone.
	t.Run("as an older version", func(t *testing.T) {
		t.Parallel()
		dir := unpackProvider(t)
		generate(t, dir, func(r *config.Resource) {
			r.Version, r.PreviousVersions, r.References = "v1beta1", []string{"v1alpha1"}, nil
		})
		wantTheReleasesOutcomes(t, dir)
		if deps := testmod.Go(t, dir, "list", "-deps", "./apis/..."); strings.Contains(deps, "upjet/v2/pkg/controller\n") {
			t.Error("the older version still links upjet's controllers")
		}
	})
}

func unpackProvider(t *testing.T) string {
	t.Helper()
	dir := testmod.New(t, "example.com/released")
	Unpack(t, dir, "input", "provider", "objects")
	return dir
}

func generate(t *testing.T, dir string, edit func(*config.Resource)) {
	t.Helper()
	p, err := project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for name := range p.Config.Resources {
		edit(p.Cluster.Resources[name])
		edit(p.Namespaced.Resources[name])
	}
	if err := pipeline.Generate(p.Cluster, p.Namespaced, dir, pipeline.WithCRDs(), pipeline.WithOutput(io.Discard)); err != nil {
		t.Fatal(err)
	}
}

func wantTheReleasesOutcomes(t *testing.T, dir string) {
	t.Helper()
	program := filepath.Join(dir, "resolve.exe")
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
