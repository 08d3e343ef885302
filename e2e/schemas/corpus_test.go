//go:build corpus

package schemas

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/pack"
	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

var (
	entries = flag.String("entries", "hcloud", "corpus entries to install, with commas; small is all but aws")
	build   = flag.Bool("build", false, "compile each provider, in place of checking its types")
)

func TestEveryResourceOfTheCorpusInstalls(t *testing.T) {
	selected, err := corpus.Select(*entries)
	rig.Must(t, err)
	for _, entry := range selected {
		t.Run(entry, func(t *testing.T) {
			p := newProject(t, filepath.Join(corpus.Dir(t, entry), "schema.json")).scaffold("--suggest", "--scopes", "cluster,namespaced")
			files := p.crdFiles()
			const configs = 5
			if resources := countResources(t, p.schema); len(files) != 2*resources+configs {
				t.Errorf("%d resources give %d CRDs in two scopes", resources, len(files))
			}
			if *build {
				testmod.Go(t, p.dir, "build", "./...")
			} else {
				typeCheck(t, p.dir)
			}
			_, err := pack.ReadContents(t.Context(), p.dir)
			rig.Must(t, err)
			// An API server takes megabytes for each CRD, and gets slower with each.
			for batch := range slices.Chunk(files, 450) {
				t.Run("install", func(t *testing.T) {
					c := rig.Start(t)
					install(t, c, batch)
					p.admitExamples(t, c, batch)
				})
			}
			t.Logf("%d CRDs", len(files))
		})
	}
}

func countResources(t *testing.T, schema string) (n int) {
	text, err := os.ReadFile(schema)
	rig.Must(t, err)
	var file struct {
		Providers map[string]struct {
			Resources map[string]struct{} `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	rig.Must(t, json.Unmarshal(text, &file))
	for _, p := range file.Providers {
		n += len(p.Resources)
	}
	return n
}
