package direct

import (
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/testkit/testplugin"
)

func TestMain(m *testing.M) {
	testplugin.Serve()
	m.Run()
}

func TestARebuiltStateHasTheAuthorsTimeouts(t *testing.T) {
	p, err := plugin.Open(t.Context(), testplugin.Binary(t, testplugin.SDK))
	if err != nil {
		t.Fatal(err)
	}
	pool := plugin.NewPool(p, plugin.Limits{})
	defer pool.Drain()
	// The resource has a timeout for its deletion alone.
	timeouts := config.OperationTimeouts{Create: time.Hour, Delete: 7 * time.Minute}
	r := &route{caller: caller{resource: p.Resource("t_note"), job: &connector.Job{Config: &config.Resource{OperationTimeouts: timeouts}}}}

	parameters := map[string]any{}
	r.request.timeouts = r.addTimeouts(parameters)
	if got := fmt.Sprint(parameters); got != "map[timeouts:map[delete:7m0s]]" {
		t.Errorf("the parameters are %s", got)
	}
	if frameworks := `{"key":"dmFsdWU="}`; string(r.withTimeouts([]byte(frameworks))) != frameworks {
		t.Error("a private state that is not SDKv2's has been edited")
	}

	for _, private := range []string{"", "null", `{"schema_version":"1"}`, `{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":null}`} {
		known, err := r.resource.Decode(plugin.Saved{Attributes: []byte(`{"id": "1", "text": "a"}`), Private: r.withTimeouts([]byte(private))})
		if err == nil {
			err = pool.With(t.Context(), plugin.Configuration{}, func(process *plugin.Process) error {
				known, err = process.Read(t.Context(), r.resource, known)
				return err
			})
		}
		if err != nil || known.State.GetAttr("timeout").AsString() != "7m0s" {
			t.Errorf("%s: got %#v, %v", private, known.State, err)
		}
	}
}
