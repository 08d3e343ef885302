package graph

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
)

// kinds has the provider of planOf's "a" and "b", and kinds that share a name.
func kinds() *config.Provider {
	return &config.Provider{RootGroup: "p.example.com", Resources: map[string]*config.Resource{
		"p_a":          {ShortGroup: "a", Kind: "A"},
		"p_b":          {ShortGroup: "b", Kind: "B"},
		"p_a_zone":     {ShortGroup: "a", Kind: "Zone"},
		"p_dns_zone":   {ShortGroup: "dns", Kind: "Zone"},
		"p_config_map": {ShortGroup: "a", Kind: "ConfigMap"},
	}}
}

// object returns a document of the kind A or B, whose field x has the targets.
func object(kind, name, targets string) string {
	const text = "---\napiVersion: %s.p.example.com/v1\nkind: %s\nmetadata: {name: %s}\nspec:\n  references:\n  - {field: x, from: [%s]}\n"
	return fmt.Sprintf(text, strings.ToLower(kind), kind, name, targets)
}

func written(t *testing.T, text string) []Written {
	t.Helper()
	found, err := ReadManifests([]byte(text), nil, kinds())
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWrittenReferencesHaveTheirOwnArrows(t *testing.T) {
	const want = `flowchart LR
  n0["ConfigMap"]
  subgraph g1["a"]
    n1["p_a"]
  end
  subgraph g2["b"]
    n2["p_b"]
  end
  n1 ==>|"x: in a manifest"| n0
  n1 -.->|"f0: number as *int64"| n2
  n1 ==>|"r#91;0#93;#46;#34;#124;#60;b#62;: in a manifest<br>x: in a manifest"| n2
`
	text := object("A", "one", "{kind: B, name: b}, {kind: ConfigMap, name: c, key: id}") +
		strings.Replace(object("A", "two", "{kind: B, name: b}"), "field: x", `field: 'r[0]."|<b>'`, 1) +
		object("A", "three", "{kind: B, namespace: n, policy: {resolution: Optional}, selector: {matchLabels: {a: b}}}")

	diff := cmp.Diff(want, render(t, planOf(t, "a->b"), Filter{}, written(t, text)...))
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhatIsRead(t *testing.T) {
	const item = "{apiVersion: a.p.example.com/v1, kind: A, spec: {references: [{field: x, from: [{kind: B}]}]}}"
	to := func(from, kind string) string { return object(from, "x", "{kind: "+kind+", name: y}") }
	for text, want := range map[string]string{
		to("A", "Zone"):                   "a>a_zone",
		to("A", "Zone.dns"):               "a>dns_zone",
		to("A", "Zone.dns.p.example.com"): "a>dns_zone",
		to("A", "ConfigMap"):              "a>ConfigMap",
		to("A", "ConfigMap.a"):            "a>config_map",

		"":                                      "",
		"---\n# none\n---\n" + item + "\n---\n": "a>b",
		"{apiVersion: v1, kind: List, items: [&a " + item + ", *a]}":        "a>b a>b",
		"{apiVersion: v1, kind: List, items: []}":                           "",
		"{apiVersion: other.io/v1, kind: A, spec: {references: [{a: b}]}}":  "",
		"{apiVersion: a.p.example.com/v1, kind: A, spec: {references: ~ }}": "",
	} {
		got := names(allLinks(planOf(t), written(t, text)), func(link) bool { return true })
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestMistakesInManifests(t *testing.T) {
	for text, want := range map[string]string{
		object("B", "x", "{kind: Zoen}"):    `line 7: unknown kind "Zoen": did you mean "Zone"?`,
		object("B", "x", "{kind: Zone.dn}"): `line 7: unknown kind "Zone.dn": did you mean "Zone.dns"?`,
		object("B", "x", "{kind: Zone}"):    `is in several groups: write Zone.a.p.example.com or Zone.dns.p.example.com`,
		object("B", "x", "{knd: A}"):        `line 7: unknown key "knd": did you mean "kind"?`,
		object("B", "x", "{name: a}"):       "line 7: a target needs a kind",
		object("B", "x", ""):                "line 7: a reference needs a field, and at least one target",
		object("B", "x", "A"):               "line 7: expected a mapping",

		strings.Replace(object("B", "x", ""), "kind: B", "kind: Bb", 1): `line 2: unknown kind "Bb.b.p.example.com": did you mean`,
		object("A", "x", "") + object("A", "y", "")[4:]:                 `line 8: mapping key "apiVersion" already defined at line 2`,

		"prefix: p":                         "line 1: not a Kubernetes object",
		"- a":                               "line 1: expected a mapping",
		"a:\n\tb: c":                        "line 2 is indented with a tab",
		"{kind: List, items: 1}":            "line 1: expected a list of objects",
		"{kind: List, items: [~]}":          "line 1: expected a mapping",
		"&a {kind: List, <<: *a}":           "contains itself",
		strings.Repeat("a: b\n", maxKeys+1): "more than the limit of 100 keys",
	} {
		_, err := ReadManifests([]byte(text), kinds())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestWrittenCyclesAreBetweenObjects(t *testing.T) {
	aToB := object("A", "one", "{kind: ConfigMap, name: c}, {kind: B, name: two}")
	for text, want := range map[string]string{
		aToB + object("B", "two", "{kind: A, name: one}"):                       "a>b b>a",
		aToB + object("B", "two", "{kind: A, name: three}"):                     "",
		aToB + object("B", "two, namespace: other", "{kind: A, name: one}"):     "",
		aToB + object("B", "two", "{kind: A, selector: {matchLabels: {a: b}}}"): "",
		object("A", "one", "{kind: A, name: two}"):                              "",
		object("A", "one", "{kind: A, name: one}"):                              "a>a",
	} {
		got := names(allLinks(planOf(t), written(t, text)), func(l link) bool { return l.cycle > 0 })
		if got != want {
			t.Errorf("%s: the cycles are %q, want %q", text, got, want)
		}
	}

	got := render(t, planOf(t), Filter{}, written(t, object("A", "a<b", "{kind: A, name: a<b}"))...)
	if !strings.Contains(got, `n0 ==>|"x: in a manifest, of a#60;b<br><b>required cycle`) || !strings.Contains(got, "class n0 cycle") {
		t.Errorf("a cycle is drawn as:\n%s", got)
	}
}

func TestWrittenReferencesAreNarrowed(t *testing.T) {
	found := written(t, object("A", "x", "{kind: B, name: y}, {kind: Zone.dns, name: z}"))

	got := render(t, planOf(t, "a->b"), Filter{Group: "dns"}, found...)
	if !strings.Contains(got, "p_dns_zone") || strings.Contains(got, "p_b") {
		t.Errorf("the group dns gives:\n%s", got)
	}
}
