package block_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin/block"
)

const schemaText = `{"block": {
	"attributes": {
		"name": {"type": "string", "required": true},
		"id": {"type": "string", "computed": true},
		"size": {"type": "number", "optional": true, "computed": true},
		"tags": {"type": ["map", "string"], "optional": true},
		"pair": {"type": ["tuple", ["string", "number"]], "optional": true},
		"any": {"type": "dynamic", "optional": true},
		"once": {"type": "string", "optional": true, "write_only": true},
		"disk": {"optional": true, "computed": true, "nested_type": {"nesting_mode": "single", "attributes": {
			"label": {"type": "string", "optional": true}, "serial": {"type": "string", "computed": true}}}}},
	"block_types": {
		"rule": {"nesting_mode": "list", "max_items": 2, "block": {"attributes": {
			"port": {"type": "number", "optional": true}, "key": {"type": "string", "computed": true}}}},
		"member": {"nesting_mode": "set", "block": {"attributes": {
			"login": {"type": "string", "required": true}, "role": {"type": "string", "optional": true},
			"key": {"type": "string", "computed": true}}}}}}}`

func schema(t *testing.T, text string) *terraform.Schema {
	t.Helper()
	s := &terraform.Schema{}
	if err := json.Unmarshal([]byte(text), s); err != nil {
		t.Fatal(err)
	}
	return s
}

// A bench reads and prints the values of the one schema.
type bench struct {
	*block.Block
	t *testing.T
}

func newBench(t *testing.T) bench {
	return bench{block.Of(schema(t, schemaText).Block), t}
}

func (b bench) read(fields string) (cty.Value, error) {
	b.t.Helper()
	doc, err := number.Decode[map[string]any]([]byte("{" + fields + "}"))
	if err != nil {
		b.t.Fatal(err)
	}
	return b.Configuration(doc)
}

func (b bench) config(fields string) cty.Value {
	b.t.Helper()
	v, err := b.read(strings.TrimSuffix(`"name": "n", `+fields, ", "))
	if err != nil {
		b.t.Fatal(err)
	}
	return v
}

func (b bench) state(fields string) cty.Value {
	b.t.Helper()
	v, err := ctyjson.Unmarshal([]byte(strings.TrimSuffix(`{"name": "n", `+fields, ", ")+"}"), b.Type)
	if err != nil {
		b.t.Fatal(err)
	}
	return b.Normalize(v)
}

func (b bench) want(got cty.Value, fields string) {
	b.t.Helper()
	if !got.RawEquals(b.state(fields)) {
		text, _ := ctyjson.Marshal(got, b.Type)
		b.t.Errorf("got %s, want %s", text, fields)
	}
}

func TestAConfigurationIsReadByItsSchema(t *testing.T) {
	b := newBench(t)
	for given, want := range map[string]string{
		``:                            `"rule": [], "member": []`,
		`"size": 9007199254740993`:    `"size": 9007199254740993`,
		`"size": "12"`:                `"size": 12`,
		`"tags": {"a": 1, "b": true}`: `"tags": {"a": "1", "b": "true"}`,
		`"tags": {"${a}": "%{b}"}`:    `"tags": {"${a}": "%{b}"}`,
		`"rule": {"port": 1}`:         `"rule": [{"port": 1}]`,
		`"pair": ["a", 2]`:            `"pair": ["a", 2]`,
		`"any": [1, "a"]`:             `"any": {"value": [1, "a"], "type": ["tuple", ["number", "string"]]}`,
		`"disk": {}`:                  `"disk": {}`,
	} {
		b.want(b.config(given), want)
	}
}

func TestAFloatIsReadByItsDigits(t *testing.T) {
	b := newBench(t)
	v, err := b.Configuration(map[string]any{"name": "n", "size": 0.1, "tags": map[string]string{"a": "b"}})
	tenth := cty.MustParseNumberVal("0.1").AsBigFloat()
	if err != nil || v.GetAttr("size").AsBigFloat().Cmp(tenth) != 0 || v.GetAttr("tags").LengthInt() != 1 {
		t.Errorf("got %#v, %v", v, err)
	}
}

func TestAMistakeNamesItsPlaceAndNoValue(t *testing.T) {
	b := newBench(t)
	for given, want := range map[string]string{
		`"size": 1`:                               "name: the plugin requires it",
		`"name": "n", "sise": 1`:                  `sise: the plugin has no such argument: did you mean "size"?`,
		`"name": "n", "id": "hush"`:               "id: only the vendor sets it",
		`"name": "n", "rule": [{"port": "hush"}]`: "rule[0].port: the plugin takes the type number",
		`"name": "n", "rule": [{}, {}, {}]`:       "rule: it has 3 elements: keep at most 2",
		`"name": "n", "rule": [null]`:             "rule[0]: the plugin takes the type object",
		`"name": "n", "tags": ["hush"]`:           "tags: the plugin takes the type map of string",
		`"name": "n", "pair": ["hush"]`:           "pair: the plugin takes the type tuple",
		`"name": "n", "member": [{}]`:             "member[0].login: the plugin requires it",
	} {
		if _, err := b.read(given); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %s", given, err, want)
		}
	}
}

func TestAProposalKeepsWhatTheVendorChose(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct{ prior, config, want string }{
		{`"id": "7", "size": 3, "tags": {"a": "1"}`, ``, `"id": "7", "size": 3`},
		{`"size": 3`, `"size": 4, "once": "x"`, `"size": 4, "once": "x"`},
		{`"rule": [{"port": 1, "key": "k"}]`, `"rule": [{"port": 2}, {"port": 1}]`, `"rule": [{"port": 2, "key": "k"}, {"port": 1}]`},
		{
			`"member": [{"login": "a", "key": "ka"}, {"login": "b", "key": "kb"}]`, `"member": [{"login": "a", "role": "r"}, {"login": "b"}]`,
			`"member": [{"login": "a", "role": "r"}, {"login": "b", "key": "kb"}]`,
		},
		{`"disk": {"serial": "s"}`, ``, `"disk": {"serial": "s"}`},
		{`"disk": {"label": "l", "serial": "s"}`, ``, ``},
		{`"disk": {"label": "l", "serial": "s"}`, `"disk": {"label": "m"}`, `"disk": {"label": "m", "serial": "s"}`},
	} {
		b.want(b.Propose(b.state(c.prior), b.config(c.config)), c.want)
	}
	b.want(b.Propose(b.Null(), b.config(`"rule": [{"port": 1}]`)), `"rule": [{"port": 1}]`)
}

func paths(texts ...string) (all []object.Path) {
	for _, text := range texts {
		all = append(all, object.ParseQuoted(text))
	}
	return all
}

func TestIgnoredPlacesHaveTheStatesValues(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct{ at, prior, config, want string }{
		{"size", `"size": 3`, `"size": 4`, `"size": 3`},
		{"tags", ``, `"tags": {"a": "1"}`, ``},
		{"tags.a", `"tags": {"a": "old", "b": "old"}`, `"tags": {"a": "1", "b": "2"}`, `"tags": {"a": "old", "b": "2"}`},
		{"tags.a", ``, `"tags": {"a": "1", "b": "2"}`, `"tags": {"b": "2"}`},
		{"rule[1].port", `"rule": [{"port": 8}, {"port": 9}]`, `"rule": [{"port": 1}, {"port": 2}]`, `"rule": [{"port": 1}, {"port": 9}]`},
		{"rule[1].port", `"rule": [{"port": 8}]`, `"rule": [{"port": 1}, {"port": 2}]`, `"rule": [{"port": 1}, {"port": 2}]`},
		{"rule.port", `"rule": [{"port": 8}]`, `"rule": [{"port": 1}]`, `"rule": [{"port": 8}]`},
		{"member[0].role", `"member": [{"login": "a"}]`, `"member": [{"login": "a", "role": "r"}]`, `"member": [{"login": "a"}]`},
	} {
		config := b.config(c.config)
		got, err := block.Ignore(b.state(c.prior), config, paths(c.at))
		created, _ := block.Ignore(b.Null(), config, paths(c.at))
		if err != nil || !created.RawEquals(config) {
			t.Fatalf("%s: %v; a creation gets %#v", c.at, err, created)
		}
		b.want(got, c.want)
	}

	_, err := block.Ignore(b.Null(), b.config(`"member": [{"login": "a", "role": "r"}, {"login": "b"}]`), paths("member[0].role"))
	if err == nil || !strings.Contains(err.Error(), "member[0].role: it is in a set") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWhatDiffersForcesAReplacement(t *testing.T) {
	b := newBench(t)
	prior := b.state(`"id": "7", "size": 1, "rule": [{"port": 1}], "member": [{"login": "a"}]`)
	planned := b.state(`"id": "7", "size": 1, "rule": [{"port": 1}, {"port": 2}], "member": [{"login": "b"}]`).AsValueMap()
	planned["size"] = cty.UnknownVal(cty.Number)

	got := b.Forcing(prior, cty.ObjectVal(planned), paths("id", "size", "tags.a", "rule[0].port", "member.login", "missing"))
	if !slices.Equal(got, []string{"member", "size"}) {
		t.Errorf("forcing: %q", got)
	}
	if got := b.Forcing(prior, cty.ObjectVal(planned), paths("rule[1].port", "once")); !slices.Equal(got, []string{"once", "rule"}) {
		t.Errorf("forcing: %q", got)
	}
	if got := b.Changes(prior, cty.ObjectVal(planned)); !slices.Equal(got, []string{"member", "rule"}) {
		t.Errorf("changes: %q", got)
	}
}

func TestAPlanMayNotOverruleAnArgument(t *testing.T) {
	b := newBench(t)
	prior, config := b.state(`"size": 3`), b.config(`"size": 4, "rule": [{"port": 1}], "once": "x"`)
	for planned, want := range map[string]string{
		`"size": 4, "id": "7", "rule": [{"port": 1, "key": "k"}]`: "",
		`"size": 3, "rule": [{"port": 1}]`:                        "",
		`"size": 5, "rule": [{"port": 1}]`:                        "size",
		`"size": 4, "rule": [{"port": 2}]`:                        "rule.port",
		`"size": 4`:                                               "rule",
		`"size": 4, "rule": [{"port": 1}], "tags": {}`:            "tags",
	} {
		if at, found := b.Overruled(prior, config, b.state(planned)); at.String() != want || found != (want != "") {
			t.Errorf("%s: got %q, want %q", planned, at, want)
		}
	}
}

func TestADigestGoesByWhatTypesAreMadeOf(t *testing.T) {
	digest := block.Digest(schema(t, schemaText))
	for edit, same := range map[[2]string]bool{
		{`"required": true`, `"optional": true, "description": "Its name."`}: true,
		{`, "write_only": true`, ``}:                                         true,
		{`{"block"`, `{"version": 1, "block"`}:                               false,
		{`"port": {"type": "number"`, `"port": {"type": "string"`}:           false,
		{`"nesting_mode": "set"`, `"nesting_mode": "list"`}:                  false,
		{`"label"`, `"title"`}:                                               false,
		{`"required": true`, `"required": true, "sensitive": true`}:          false,
	} {
		if got := block.Digest(schema(t, strings.Replace(schemaText, edit[0], edit[1], 1))); (got == digest) != same {
			t.Errorf("%s for %s: the same is %t", edit[1], edit[0], !same)
		}
	}
}
