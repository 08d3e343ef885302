package direct

import (
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/testkit/testplugin"
)

func TestMain(m *testing.M) {
	testplugin.Serve()
	m.Run()
}

func TestAResourceWithAnotherSchemaIsRefused(t *testing.T) {
	open := func(version string) *plugin.Plugin {
		p, err := plugin.Open(t.Context(), testplugin.Binary(t, version))
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	own, other := open(testplugin.SDK), open(testplugin.Framework)
	generated := Schema{Version: own.Version, Settings: own.SettingsDigest, Resources: own.Digests}
	if err := generated.check(own); err != nil {
		t.Error(err)
	}

	err := generated.check(other)
	for _, want := range []string{"schema of version 1.5.0", "version 1.6.0, has another for t_note:"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADataSourceWithAnotherSchemaIsRefused(t *testing.T) {
	p, err := plugin.Open(t.Context(), testplugin.Binary(t, testplugin.SDK))
	if err != nil {
		t.Fatal(err)
	}
	if err := (Schema{Resources: map[string]string{"data.t_next": p.DataDigests["t_next"]}}).check(p); err != nil {
		t.Error(err)
	}

	err = Schema{Resources: map[string]string{"data.t_next": "other", "data.t_note": p.Digests["t_note"]}}.check(p)
	if want := "data.t_next, data.t_note (which it lacks):"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
