package generate

import (
	"fmt"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// BenchmarkAWS is for profiling. `make bench` has the figures that count.
func BenchmarkAWS(b *testing.B) {
	dir := corpus.Dir(b, "aws")
	c, err := project.ReadConfig(filepath.Join(dir, "typedref.yaml"))
	check(b, err)
	c.Scopes = []string{definition.ScopeCluster}
	generate := func(b *testing.B, root string) {
		s, err := project.ReadSchema(filepath.Join(dir, "schema.json"), project.Pick{})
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
			c.Resources["aws_subnet"].References["vpc_id"] = definition.Reference{
				Choice: definition.Choice{TerraformName: "aws_vpc"}, RefFieldName: fmt.Sprintf("Edit%dRef", i),
			}
			generate(b, root)
		}
	})
}

// BenchmarkLargest profiles one resource with tens of thousands of fields, and
// one with thousands of references.
func BenchmarkLargest(b *testing.B) {
	aws, err := project.ReadSchema(filepath.Join(corpus.Dir(b, "aws"), "schema.json"), project.Pick{})
	check(b, err)
	var fields []string
	refs := map[string]definition.Reference{}
	for i := range 2000 {
		fields = append(fields, fmt.Sprintf(`"peer%d_id":{"type":"number","optional":true}`, i))
		refs[fmt.Sprintf("peer%d_id", i)] = definition.Reference{Choice: definition.Choice{TerraformName: "aws_many_peers"}}
	}
	aws.Resources["aws_many_peers"] = fmt.Appendf(nil, `{"block":{"attributes":{%s}}}`, strings.Join(fields, ","))
	b.Setenv(cache.Env, "off")
	for name, r := range map[string]project.Resource{"aws_quicksight_dashboard": {}, "aws_many_peers": {References: refs}} {
		b.Run(name, func(b *testing.B) {
			c := project.Config{
				Prefix: "aws", Module: "example.org/aws", Scopes: []string{definition.ScopeCluster}, Resources: map[string]project.Resource{name: r},
			}
			for b.Loop() {
				_, err := Run(b.Context(), Config{Cluster: project.New(c, aws).Cluster, Root: testmod.New(b, c.Module), CRDs: true})
				check(b, err)
			}
		})
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
