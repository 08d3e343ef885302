package pipeline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/pipeline"
)

func TestAProjectsOptionCombinesInAnyOrder(t *testing.T) {
	t.Parallel()
	root := testmod.New(t, "example.com/t")
	testmod.Write(t, root, "config/schema.json", `{"format_version":"1.0","provider_schemas":{"t":{"resource_schemas":{
		"t_net":{"block":{}},
		"t_host":{"block":{"attributes":{"net_id":{"type":"number","required":true}}}}}}}}`)
	testmod.Write(t, root, "typedref.yaml", `prefix: t
module: example.com/t
scopes: [cluster]
requireReferences: true
resources:
  t_net:
  t_host: {references: {net_id: {terraformName: t_net}}}
`)
	p, err := pipeline.Load(root, nil)
	must(t, err)
	render := func(opts ...pipeline.Option) map[string][]byte {
		files, err := pipeline.Render(p.Cluster, p.Namespaced, root, opts...)
		must(t, err)
		return files
	}

	steps := 0
	count := func(map[string][]byte) error { steps++; return nil }
	others := []pipeline.Option{
		pipeline.KeepFloat64(), pipeline.Follow(), pipeline.OrderDeletion(), pipeline.WithoutHooks(pipeline.WakeOnTarget),
		pipeline.AfterTypes(count), pipeline.AfterAll(count),
	}
	first := render(slices.Concat([]pipeline.Option{p.Option}, others)...)
	last := render(slices.Concat(others, []pipeline.Option{p.Option})...)

	if !maps.EqualFunc(first, last, slices.Equal) {
		t.Error("the order of the options changes the files")
	}
	if steps != 4 {
		t.Errorf("two steps ran %d times in two runs", steps)
	}
	types := string(last["apis/t/v1alpha1/zz_host_types.go"])
	wants := map[string]string{"KeepFloat64": "NetID *float64", "requireReferences": "set netId, netIdRef or netIdSelector"}
	for option, want := range wants {
		if !strings.Contains(types, want) {
			t.Errorf("%s is lost: the types lack %q", option, want)
		}
	}
}
