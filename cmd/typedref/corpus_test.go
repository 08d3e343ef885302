//go:build corpus

package main

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/types/reference"
)

var compile = flag.String("entries", "hcloud", "corpus entries to generate and compile, with commas; small is all but aws")

// onCorpus runs a command on an entry, and returns its output.
func onCorpus(t *testing.T, entry string, args ...string) string {
	t.Helper()
	dir := corpus.Dir(t, entry)
	var out, errOut strings.Builder
	args = append(args, "--schema", filepath.Join(dir, "schema.json"), "--config", filepath.Join(dir, "typedref.yaml"))
	if status := run(t.Context(), args, streams{nil, &out, &errOut}); status != 0 {
		t.Fatalf("exit %d:\n%s", status, &errOut)
	}
	return out.String()
}

func TestTheCorpusKeepsItsPublishedTypes(t *testing.T) {
	for _, entry := range corpus.Entries() {
		t.Run(entry, func(t *testing.T) {
			var plan struct{ References []reference.Row }
			if err := json.Unmarshal([]byte(onCorpus(t, entry, "plan", "--keep-float64", "--output", "json")), &plan); err != nil {
				t.Fatal(err)
			}
			dir := corpus.Dir(t, entry)
			if got, want := len(plan.References), strings.Count(testmod.Read(t, dir, "typedref.yaml"), "terraformName:"); got != want {
				t.Errorf("planned %d of %d references", got, want)
			}
			planned := map[string]string{}
			for _, r := range plan.References {
				planned[r.Resource+" "+r.Path] = r.Target + " " + r.GoType
			}
			for _, line := range strings.Split(strings.TrimSpace(testmod.Read(t, dir, "published.tsv")), "\n")[1:] {
				cells := strings.Split(line, "\t")
				if got, want := planned[cells[0]+" "+cells[1]], cells[2]+" "+cells[3]; got != want {
					t.Errorf("%s.%s is %q, and was published as %q", cells[0], cells[1], got, want)
				}
			}
		})
	}
}

func TestTheCorpusCompiles(t *testing.T) {
	entries, err := corpus.Select(*compile)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry, func(t *testing.T) {
			dir := testmod.New(t, "example.com/provider-"+entry)
			onCorpus(t, entry, "generate", "--out", dir)
			// Controllers come from one template, and each takes seconds to compile.
			controllers, err := filepath.Glob(filepath.Join(dir, "internal/controller/cluster/*/*"))
			if err != nil || len(controllers) == 0 {
				t.Fatalf("no controller was generated: %v", err)
			}
			testmod.Go(t, dir, "build", "./apis/...", controllers[0])
			onCorpus(t, entry, "generate", "--out", dir, "--check")
		})
	}
}
