package generate

import (
	"fmt"
	"path/filepath"
	"runtime/pprof"
	"testing"

	"github.com/typedref/typedref/internal/cache"
	"github.com/typedref/typedref/internal/corpus"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/testmod"
)

// BenchmarkAWS is for profiling. `make bench` has the figures that count.
func BenchmarkAWS(b *testing.B) {
	dir := corpus.Dir(b, "aws")
	c, err := project.ReadConfig(filepath.Join(dir, "typedref.yaml"))
	check(b, err)
	c.Scopes = []string{project.ScopeCluster}
	generate := func(b *testing.B, root string) {
		s, err := project.ReadSchema(filepath.Join(dir, "schema.json"), "")
		check(b, err)
		_, err = Run(b.Context(), Config{Cluster: project.New(c, s).Cluster, Root: root, CRDs: true, Standalone: true})
		check(b, err)
	}
	b.Run("scratch", func(b *testing.B) {
		for b.Loop() {
			b.Setenv(cache.Env, b.TempDir())
			generate(b, testmod.New(b, c.Module))
		}
	})
	b.Run("edited", func(b *testing.B) {
		b.Setenv(cache.Env, b.TempDir())
		root := testmod.New(b, c.Module)
		generate(b, root)
		ctx := pprof.WithLabels(b.Context(), pprof.Labels("run", "edited"))
		pprof.SetGoroutineLabels(ctx) // For pprof's -tagfocus.
		for i := 0; b.Loop(); i++ {
			c.Resources["aws_subnet"].References["vpc_id"] = project.Reference{Choice: project.Choice{TerraformName: "aws_vpc"}, RefFieldName: fmt.Sprintf("Edit%dRef", i)}
			generate(b, root)
		}
	})
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
