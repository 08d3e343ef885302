package project_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/types/reference"
)

func withDataSources(t *testing.T, s project.Schema, names ...string) (project.Start, project.Schema) {
	t.Helper()
	s.DataSources = map[string]json.RawMessage{}
	for _, name := range names {
		s.DataSources[name] = json.RawMessage(`{"block":{"attributes":{"id":{"type":"string","optional":true,"computed":true}}}}`)
	}
	started, err := project.Starter(s, "example.com/t", "")
	if err != nil {
		t.Fatalf("%v: %v", names, err)
	}
	return started, s
}

func TestStarterNamesDataSourcesAfterTheResources(t *testing.T) {
	want := map[string]string{
		"t_net_port": "net/PortLookup", "t_net_speed": "net/SpeedLookup", "t_kiln": "/KilnLookup", "t_kilns": "/KilnSetLookup",
		"t_mail_box": "/MailBoxLookup", "t_mail_alias": "/MailAliasLookup",
		"t_dns": "/DNSLookup2",
	}
	_, s := start(t, "t_net_port", "t_net_cable", "t_kiln", "t_dns_lookup")

	started, _ := withDataSources(t, s, slices.Collect(maps.Keys(want))...)

	got := map[string]string{}
	for name, r := range started.Config.DataSources {
		got[name] = *r.ShortGroup + "/" + r.Kind
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDataSourcesPassPlanAndMoveNoResource(t *testing.T) {
	words := strings.Fields("t rule rules list spec lookup lookup lookups type internal 3d v1 config " + strings.Repeat("long", 9))
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 24))
		names := func() []string {
			all := make([]string, 1+random.IntN(30))
			for i := range all {
				all[i] = "t"
				for range random.IntN(4) {
					all[i] += "_" + words[random.IntN(len(words))]
				}
			}
			return all
		}
		alone, s := start(t, names()...)

		started, s := withDataSources(t, s, names()...)

		c, err := project.ParseConfig([]byte("plugin: {source: acme/t}\n" + started.YAML()))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		p := project.New(c, s)
		if err := cmp.Or(p.Diagnostics.Err(), reference.NewPlan(p.Namespaced).Err()); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if !reflect.DeepEqual(alone.Config.Resources, started.Config.Resources) || len(c.DataSources) != len(s.DataSources) {
			t.Errorf("seed %d: without data sources it is\n%s\nand with them\n%s", seed, alone.YAML(), started.YAML())
		}
	}
}

func TestAPluginMayHaveOnlyDataSources(t *testing.T) {
	started, _ := withDataSources(t, project.Schema{}, "http")

	const want = "prefix: http\nmodule: example.com/t\ndataSources:\n  http:\n    kind: HTTPLookup\n    shortGroup: \"\"\n"
	if got := started.YAML(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestEachMistakeAboutADataSourceHasAFixThatWorks(t *testing.T) {
	const schema = `{"format_version":"1.0","provider_schemas":{"t":{"data_source_schemas":{
"t_user":{"block":{"attributes":{"name":{"type":"string","required":true}}}}}}}}`
	const whole = head + "plugin: {source: acme/t}\n"
	for config, want := range map[string]string{
		"resources: {data.t_user: {}}":                               "move it to dataSources, as t_user",
		"dataSources: {data.t_user: {}}":                             "write t_user",
		"dataSources: {t_usr: {}}":                                   `no such data source: did you mean "t_user"`,
		"dataSources: {t_user: {replace: true}}":                     "t_user has replace, and it only reads: remove that key",
		"dataSources: {t_user: {externalName: name}}":                "has externalName",
		"dataSources: {t_user: {lateInit: false}}":                   "has lateInit",
		"dataSources: {t_user: {fields: {name: {lateInit: false}}}}": "has lateInit",
	} {
		if _, err := load(t, schema, whole+config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}

	p, err := load(t, schema, whole+"dataSources: {t_user: {}}")
	if err != nil {
		t.Fatal(err)
	}
	if kind := p.Cluster.Resources["data.t_user"].Kind; kind != "UserLookup" {
		t.Errorf("the kind is %s", kind)
	}
}
