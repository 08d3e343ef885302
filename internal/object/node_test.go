package object

import (
	"reflect"
	"slices"
	"testing"
)

type rule struct {
	PeerID *int64   `json:"peerId,omitempty" tf:"peer_id"`
	Ports  []string `json:"ports,omitempty" tf:"ports"`
}

type firewall struct {
	Spec struct {
		ForProvider struct {
			Rule   []rule          `json:"rule,omitempty" tf:"rule"`
			ByZone map[string]rule `json:"byZone,omitempty" tf:"by_zone"`
		} `json:"forProvider"`
	} `json:"spec"`
}

func TestANodeKnowsBothOfItsPaths(t *testing.T) {
	f := &firewall{}
	f.Spec.ForProvider.Rule = []rule{{}, {PeerID: new(int64(7))}}
	f.Spec.ForProvider.ByZone = map[string]rule{"eu": {PeerID: new(int64(8))}}

	var got []string
	for n := range Root(f).All() {
		if n.Kind() == Primitive && !n.IsNil() {
			got = append(got, n.Path(InManifest).String(), n.Path(InTerraform).String())
		}
	}
	want := []string{"spec.forProvider.rule[1].peerId", "rule[1].peer_id", "spec.forProvider.byZone[eu].peerId", "by_zone[eu].peer_id"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASearchGoesByTheType(t *testing.T) {
	root := Root(&firewall{})
	if n := root.At(ParseQuoted("spec.forProvider.rule[3].peerId")); n.Kind() != Primitive || !n.IsNil() {
		t.Errorf("a field without a value is %+v", n)
	}
	if n := root.At(ParseQuoted("spec.forProvider.absent.id")); n.Kind() != None {
		t.Errorf("a field that the type lacks is %+v", n)
	}
}

func TestOnlyTheEmptiesThatWereWrittenComeBack(t *testing.T) {
	f := &firewall{}
	f.Spec.ForProvider.Rule = []rule{{Ports: []string{}}, {}}
	encoded := map[string]any{"rule": []any{map[string]any{}, map[string]any{}}}

	added := Root(f).ForProvider().AddEmpties(encoded, InTerraform)
	if want := map[string]any{"rule": []any{map[string]any{"ports": []any{}}, map[string]any{}}}; !added || !reflect.DeepEqual(encoded, want) {
		t.Errorf("got %v", encoded)
	}
}
