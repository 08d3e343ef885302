package project_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/types/reference"
)

func start(t *testing.T, resources ...string) (project.Start, project.Schema) {
	t.Helper()
	s := project.Schema{Resources: map[string]json.RawMessage{}}
	for _, name := range resources {
		s.Resources[name] = json.RawMessage(`{"block":{"attributes":{"id":{"type":"string","computed":true}}}}`)
	}
	started, err := project.Starter(s, "example.com/t", "")
	if err != nil {
		t.Fatalf("%v: %v", resources, err)
	}
	return started, s
}

func TestStarterMendsANameThatCannotWork(t *testing.T) {
	want := map[string]string{
		"t_net_interface": "net/NetInterface", "t_net_port": "net/Port",
		"t_map":   "/MapResource",
		"t_board": "board/Board", "t_board_pin": "board/BoardPin", "t_board_list": "/BoardList",
		"t_kiln": "/Kiln", "t_kiln_status": "kilnstatus/KilnStatus",
		"t_vendor_key": "vendorgroup/Key", "t_vendor_tag": "vendorgroup/Tag",
	}

	started, _ := start(t, slices.Collect(maps.Keys(want))...)

	for name, r := range started.Config.Resources {
		if got := *r.ShortGroup + "/" + r.Kind; got != want[name] {
			t.Errorf("%s is %s, want %s", name, got, want[name])
		}
	}
	const note = "t_board_list: named BoardList in the root group, since its kind BoardList is also a Go type of t_board"
	if !slices.Contains(started.Notes, note) {
		t.Errorf("the notes are %q", started.Notes)
	}
}

func TestWhatStarterWritesPassesPlan(t *testing.T) {
	words := strings.Fields("t rule rules list spec status type main internal aux 3d v1 v2 provider config usage " + strings.Repeat("long", 9))
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 23))
		resources := make([]string, 1+random.IntN(40))
		for i := range resources {
			resources[i] = "t"
			for range random.IntN(4) {
				resources[i] += "_" + words[random.IntN(len(words))]
			}
		}

		started, s := start(t, resources...)

		c, err := project.ParseConfig([]byte("plugin: {source: acme/t}\n" + started.YAML()))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		p := project.New(c, s)
		if err := cmp.Or(p.Diagnostics.Err(), reference.NewPlan(p.Namespaced).Err()); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestTheRootGroupKeepsItsProviderConfigs(t *testing.T) {
	const whole = head + "plugin: {source: acme/t}\nresources:\n  t_node: "
	for _, kind := range []string{"ProviderConfig", "ClusterProviderConfigs", "ProviderConfigUsage", "ProviderConfigList"} {
		_, err := load(t, schema, whole+`{shortGroup: "", kind: `+kind+"}")
		if err == nil || !strings.Contains(err.Error(), "is also the kind of a ProviderConfig") {
			t.Errorf("%s: got %v", kind, err)
		}
		if _, err := load(t, schema, whole+"{shortGroup: other, kind: "+kind+"}"); err != nil {
			t.Errorf("%s in another group: %v", kind, err)
		}
	}
}
