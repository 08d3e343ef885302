package snapshot_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
)

type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestMatchFailsUntilUpdatedAndOnAnyChange(t *testing.T) {
	const schema = `{"format_version":"1.0",` +
		`"provider_schemas":{"t":{"resource_schemas":{"t_node":{"block":{"attributes":{"parent_id":{"type":"number","optional":true}}}}}}}}`
	p := config.NewProvider([]byte(schema), "t", "example.com/t", nil)
	p.Resources["t_node"].References["parent_id"] = config.Reference{TerraformName: "t_node"}
	golden := filepath.Join(t.TempDir(), "new", "golden.txtar")
	for _, step := range []struct {
		update  bool
		options []pipeline.Option
		want    string
	}{
		{want: "run the test with -update to write it"},
		{update: true},
		{},
		{options: []pipeline.Option{pipeline.KeepFloat64()}, want: "differs"},
	} {
		r := &recorder{TB: t}
		snapshot.Match(r, golden, step.update, snapshot.Provider{Cluster: p, Options: step.options})
		if !strings.Contains(r.failure, step.want) || (step.want == "") != (r.failure == "") {
			t.Errorf("got the failure %q, want %q", r.failure, step.want)
		}
	}
}
