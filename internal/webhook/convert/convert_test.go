package convert

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/webhook/kept"
)

const forProvider = "spec.forProvider"

// pairsOf takes lines of a path and a type on each side, with - for none. A short path is below forProvider.
func pairsOf(lines ...string) []fieldspec.Pair {
	pairs := []fieldspec.Pair{{"spec", "object", "spec", "object"}, {forProvider, "object", forProvider, "object"}}
	for _, line := range lines {
		pair := fieldspec.Pair(strings.Fields(line))
		for _, i := range []int{0, 2} {
			switch {
			case pair[i] == "-":
				pair[i], pair[i+1] = "", strings.Trim(pair[i+1], "-")
			case !strings.HasPrefix(pair[i], "status") && !strings.HasPrefix(pair[i], "spec."):
				pair[i] = forProvider + "." + pair[i]
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func kindOf(lines ...string) Kind {
	return NewKind("v2", map[string][]fieldspec.Pair{"v1": pairsOf(lines...)})
}

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	fields, err := number.Decode[map[string]any](asJSON)
	if err != nil {
		t.Fatal(err)
	}
	return fields
}

func objectOf(t *testing.T, version, arguments string) *unstructured.Unstructured {
	t.Helper()
	const manifest = "{apiVersion: zoo/%s, kind: Pen, metadata: {name: p}, spec: {forProvider: {%s}}}"
	return &unstructured.Unstructured{Object: parse(t, fmt.Sprintf(manifest, version, arguments))}
}

// to converts a copy, which has been through JSON as it would with an API server.
func to(k Kind, o *unstructured.Unstructured, version string) *unstructured.Unstructured {
	text, _ := json.Marshal(o.Object)
	fields, _ := number.Decode[map[string]any](text)
	return k.Convert(&unstructured.Unstructured{Object: fields}, "zoo/"+version)
}

func arguments(o *unstructured.Unstructured) map[string]any {
	return o.Object["spec"].(map[string]any)["forProvider"].(map[string]any)
}

func wantArguments(t *testing.T, o *unstructured.Unstructured, want string) {
	t.Helper()
	if diff := cmp.Diff(parse(t, "{"+want+"}"), arguments(o)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func explained(o *unstructured.Unstructured) (all string) {
	for _, g := range kept.Read(o).Gaps {
		all += g.Explain("v2") + "\n"
	}
	return all
}

func TestValuesConvertExactlyOrAreNamed(t *testing.T) {
	for _, c := range []struct{ was, is, old, want, named string }{
		{"string", "number", `"010"`, "10", ""},
		{"string", "integer", `"9007199254740993"`, "9007199254740993", ""},
		{"string", "number", `"9007199254740993"`, "", "it would be rounded"},
		{"string", "number", `big`, "", `x: "big", from spec.forProvider.x in v1, cannot be converted, since the field takes no "big"`},
		{"string", "bool", `"true"`, "true", ""},
		{"string", "bool", `"yes"`, "", "neither true nor false"},
		{"number", "integer", "1.5", "", "not a whole number"},
		{"number", "string", "1e21", `"1000000000000000000000"`, ""},
		{"integer", "number", "9007199254740993", "9007199254740993", ""},
		{"number", "bool", "0", "false", ""},
		{"number", "bool", "2", "", "neither true nor false"},
		{"bool", "number", "true", "1", ""},
		{"bool", "string", "false", `"false"`, ""},
		{"string", "list(number)", `"7"`, "[7]", ""},
		{"list(string)", "string", "[a]", "a", ""},
		{"list(string)", "string", "[]", "", ""},
		{"list(string)", "string", "[a, b]", "", "it has 2 elements"},
		{"list(string)", "set(string)", "[b, a, b]", "[b, a]", ""},
		{"set(string)", "list(number)", "[]", "[]", ""},
		{"list(string)", "list(number)", `["1", x]`, "", `no "x"`},
		{"map(string)", "map(bool)", `{a: "1", b: "false"}`, "{a: true, b: false}", ""},
		{"map(string)", "string", "{a: b}", "", "the type is map(string) there and string here"},
		{"json", "map(string)", "{a: 1}", `{a: "1"}`, ""},
		{"list(number)", "json", "[1]", "[1]", ""},
		{"object", "list(object)", "{a: 1}", "[{a: 1}]", ""},
		{"string", "LocalSecretKeySelector", "hush", "", "its value, from spec.forProvider.x in v1, cannot be converted, since only one"},
	} {
		t.Run(c.was+" to "+c.is, func(t *testing.T) {
			k, old := kindOf("x "+c.was+" x "+c.is), objectOf(t, "v1", "same: [], x: "+c.old)
			now := to(k, old, "v2")
			wantArguments(t, now, strings.TrimSuffix("same: [], x: "+c.want, ", x: "))
			if said := explained(now); !strings.Contains(said, c.named) || (c.named == "") != (said == "") || strings.Contains(said, "hush") {
				t.Errorf("it says %q, want %q", said, c.named)
			}
			if diff := cmp.Diff(old, to(k, now, "v1")); diff != "" {
				t.Errorf("the way back:\n%s", diff)
			}
		})
	}
}

func TestAnEditWinsOverWhatIsKept(t *testing.T) {
	k := kindOf("size string size number", "key string keySecretRef LocalSecretKeySelector")
	now := to(k, objectOf(t, "v1", `size: big, key: hush`), "v2")
	arguments(now)["size"], arguments(now)["keySecretRef"] = json.Number("5"), map[string]any{"name": "s"}
	old := to(k, now, "v1")
	wantArguments(t, old, `size: "5"`)
	wantArguments(t, to(k, old, "v2"), "size: 5, keySecretRef: {name: s}")

	// A manifest that still has the plain text is not passed over.
	arguments(old)["key"] = "other"
	if now := to(k, old, "v2"); arguments(now)["keySecretRef"] != nil || !strings.Contains(explained(now), "keySecretRef") {
		t.Errorf("got %v", now)
	}
}

func TestAFieldThatAVersionLacksStaysWithItsBlock(t *testing.T) {
	k := kindOf("gate list(object) gate list(object)", "- - gate.color string")
	for edited, want := range map[string]string{
		"[{name: b, w: 2}, {name: a, w: 1}]":            "[{name: b, w: 2, color: blue}, {name: a, w: 1, color: red}]",
		"[{name: b, w: 2}]":                             "[{name: b, w: 2, color: blue}]",
		"[{name: c}, {name: a, w: 9}, {name: b, w: 2}]": "[{name: c}, {name: a, w: 9, color: red}, {name: b, w: 2, color: blue}]",
		"[{name: z}, {name: b, w: 2}]":                  "[{name: z, color: red}, {name: b, w: 2, color: blue}]",
		"[]":                                            "[]",
	} {
		old := to(k, objectOf(t, "v2", "gate: [{name: a, w: 1, color: red}, {name: b, w: 2, color: blue}]"), "v1")
		arguments(old)["gate"] = parse(t, "gate: "+edited)["gate"]
		wantArguments(t, to(k, old, "v2"), "gate: "+want)
	}
}

func TestAGapStaysOpenInALaterVersion(t *testing.T) {
	stored := to(kindOf("size string size number"), objectOf(t, "v1", "size: big"), "v2")
	later := NewKind("v3", map[string][]fieldspec.Pair{"v1": pairsOf("size string area number"), "v2": pairsOf("size number area number")})
	now := to(later, stored, "v3")
	if said := explained(now); !strings.HasPrefix(said, `spec.forProvider.area: "big"`) {
		t.Errorf("it says %q", said)
	}
	wantArguments(t, to(later, now, "v1"), "size: big")
	wantArguments(t, to(later, stored, "v1"), "size: big")
}

func TestAStatusThatTurnedSensitiveIsNotKept(t *testing.T) {
	k := kindOf("status object status object", "status.token string - sensitive", "status.age string - -")
	old := objectOf(t, "v1", "")
	old.Object["status"] = parse(t, "{token: hush, age: old}")
	now := to(k, old, "v2")
	if text := fmt.Sprint(now); strings.Contains(text, "hush") || explained(now) != "" {
		t.Errorf("got %s", text)
	}
	if diff := cmp.Diff(any(parse(t, "{age: old}")), to(k, now, "v1").Object["status"]); diff != "" {
		t.Error(diff)
	}
}

func TestPathsFollowTheirFields(t *testing.T) {
	k := kindOf("gate object door list(object)", "gate.width number door.span number", "gone string - -",
		"spec.references list(object) spec.references list(object)", "spec.references.field path spec.references.field path")
	old := objectOf(t, "v1", "")
	old.Object["spec"].(map[string]any)["references"] = parse(t, "r: [{field: gate.width}, {field: 'gate.tags[a]'}, {field: gone}]")["r"]
	entry := record.Entry{At: "spec.forProvider.gate.width", Values: []string{"3"}}
	if err := record.Write(old, record.Record{Fields: []record.Entry{entry}}); err != nil {
		t.Fatal(err)
	}

	now := to(k, old, "v2")
	const want = "[map[field:door[0].span] map[field:door[0].tags.a] map[field:gone]]"
	if got := fmt.Sprint(now.Object["spec"].(map[string]any)["references"]); got != want {
		t.Errorf("got %s", got)
	}
	if r := record.Read(now); r.State != record.Sealed || r.Fields[0].At != "spec.forProvider.door[0].span" {
		t.Errorf("got %+v", r)
	}
	if diff := cmp.Diff(old, to(k, now, "v1")); diff != "" {
		t.Error(diff)
	}
}

func TestAValueTooLargeToKeepStopsTheObjectAndNotTheConversion(t *testing.T) {
	k := kindOf("- - policy string")
	old := to(k, objectOf(t, "v2", "policy: "+strings.Repeat("x", validation.TotalAnnotationSizeLimitB)), "v1")
	if err := validation.ValidateAnnotationsSize(old.GetAnnotations()); err != nil {
		t.Fatal(err)
	}
	if said := explained(to(k, old, "v2")); !strings.HasPrefix(said, "spec.forProvider.policy: a value was lost") {
		t.Errorf("it says %q", said)
	}
}
