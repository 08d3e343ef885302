package plugin_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/testkit/testplugin"
)

func TestADataSourceIsReadOnBothProtocols(t *testing.T) {
	for _, version := range []string{testplugin.SDK, testplugin.Framework} {
		opened, err := plugin.Open(t.Context(), testplugin.Binary(t, version))
		must(t, err)
		pool, next := plugin.NewPool(opened, plugin.Limits{}), opened.DataSource("t_next")
		t.Cleanup(pool.Drain)
		lookUp := func(arguments map[string]any) (found json.RawMessage, err error) {
			err = pool.With(t.Context(), as("a"), func(p *plugin.Process) error {
				config, err := p.Validate(t.Context(), next, arguments)
				if err == nil {
					found, err = p.LookUp(t.Context(), next, config)
				}
				return err
			})
			return found, err
		}

		found, err := lookUp(map[string]any{"after": 1<<53 + 2})
		must(t, err)
		if !strings.Contains(string(found), `"next":9007199254740995`) {
			t.Errorf("%s gives %s", version, found)
		}

		found, err = lookUp(map[string]any{"after": 0})
		wantError(t, err, "nothing that matches")
		if !errors.As(err, &plugin.Diagnostics{}) {
			t.Errorf("%s: no match gives %s and a %T", version, found, err)
		}

		_, err = lookUp(map[string]any{})
		wantError(t, err, "after")
	}
}
