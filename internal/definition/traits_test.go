package definition_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

const (
	text      = `{"type":"string","optional":true}`
	writeOnly = `{"type":"string","optional":true,"write_only":true}`
	whole     = "plugin: {source: a/t}\n"
)

// define takes the inside of t_r's block. It returns the resource, and all that plan says.
func define(t *testing.T, top, resource, block string) (*config.Resource, string) {
	t.Helper()
	c, err := project.ParseConfig([]byte("prefix: t\nmodule: example.com/t\n" + top + "\nresources:\n  t_r: {" + resource + "}"))
	if err != nil {
		return nil, err.Error()
	}
	p := project.New(c, project.Schema{
		Resources: map[string]json.RawMessage{"t_r": json.RawMessage(`{"block":{` + block + `}}`)},
		Settings:  json.RawMessage(`{"block":{"attributes":{"host":` + text + `}}}`),
	})
	return p.Cluster.Resources["t_r"], generate.OfProject(p).PlanAlone().Diagnostics().Error()
}

func attributesOf(pairs ...string) string {
	var all []string
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, fmt.Sprintf("%q:%s", pair[0], pair[1]))
	}
	return `"attributes":{` + strings.Join(all, ",") + `}`
}

func blockOf(name, nesting string, most int, inside string) string {
	return fmt.Sprintf(`"block_types":{%q:{"nesting_mode":%q,"max_items":%d,"block":{%s}}}`, name, nesting, most, inside)
}

func TestAWriteOnlyArgumentFindsItsVersion(t *testing.T) {
	for name, c := range map[string]struct {
		block, fields string
		want          map[string]string
		stays         string
	}{
		"its own": {
			block: attributesOf("a_wo", writeOnly, "a_wo_version", text, "b_wo", writeOnly, "b_wo_revision", text, "engine_version", text),
			want:  map[string]string{"a_wo": "a_wo_version", "b_wo": "b_wo_revision"}, stays: "engine_version",
		},
		"shared": {
			block: blockOf("in", "list", 0, attributesOf("a_wo", writeOnly, "b_wo", writeOnly, "both_wo_version", text)),
			want:  map[string]string{"in.a_wo": "in.both_wo_version", "in.b_wo": "in.both_wo_version"},
		},
		"another's": {
			block: attributesOf("a_wo", writeOnly, "b_wo", writeOnly, "b_wo_version", text), want: map[string]string{"b_wo": "b_wo_version"},
		},
		"its block's": {
			block: attributesOf("safe_version", text) + "," + blockOf("safe", "single", 0, attributesOf("key", writeOnly)),
			want:  map[string]string{"safe.key": "safe_version"},
		},
		"a block with more in it": {
			block: attributesOf("engine_version", text) + "," + blockOf("engine", "single", 0, attributesOf("key", writeOnly, "name", text)),
			want:  map[string]string{}, stays: "engine_version",
		},
		"the vendor's": {
			block: attributesOf("a", writeOnly, "a_version", `{"type":"number","computed":true}`), want: map[string]string{}, stays: "a_version",
		},
		"kept plain": {
			block: attributesOf("a_wo", writeOnly, "b_wo", writeOnly, "both_wo_version", text), fields: "a_wo: {sensitive: false}",
			want: map[string]string{}, stays: "both_wo_version",
		},
	} {
		r, problems := define(t, whole+"writeOnlySecrets: true", "fields: {"+c.fields+"}", c.block)
		if diff := cmp.Diff(c.want, fieldspec.TraitsOf(r).Versions); diff != "" || problems != "" {
			t.Errorf("%s: %s%s", name, problems, diff)
		}
		has := func(path string) bool { return tfschema.Find(r.TerraformResource, tfschema.Generated, path) != nil }
		for argument, version := range c.want {
			if has(version) || !tfschema.Find(r.TerraformResource, tfschema.Generated, argument).Sensitive {
				t.Errorf("%s: %s is plain, or %s is in the spec", name, argument, version)
			}
		}
		if c.stays != "" && !has(c.stays) {
			t.Errorf("%s: %s is gone", name, c.stays)
		}
	}
}

func TestSingleBlocksGoToTerraformAsListsAndBack(t *testing.T) {
	leaf := blockOf("leaf", "set", 1, attributesOf("a", text))
	r, _ := define(t, whole+"objectBlocks: true", "", blockOf("top", "list", 1, blockOf("many", "list", 0, blockOf("one", "single", 0, leaf))))
	const (
		manifest  = `{"top":{"many":[{},{"one":{"leaf":{"a":"x"}}}]}}`
		terraform = `{"top":[{"many":[{},{"one":{"leaf":[{"a":"x"}]}}]}]}`
	)
	for _, c := range []struct {
		mode     config.Mode
		from, to string
	}{
		{config.ToTerraform, manifest, terraform},
		{config.FromTerraform, terraform, manifest},
		{config.FromTerraform, strings.Replace(terraform, "{}", `{"one":null}`, 1), strings.Replace(manifest, "{}", `{"one":null}`, 1)},
		{config.FromTerraform, `{"top":[]}`, `{"top":null}`},
	} {
		from, _ := number.Decode[map[string]any]([]byte(c.from))
		to, err := r.ApplyTFConversions(from, c.mode)
		if got, _ := json.Marshal(to); string(got) != c.to || err != nil {
			t.Errorf("%s: got %s, %v", c.from, got, err)
		}
	}
}

func TestEachMistakeIsNamedAndItsFixWorks(t *testing.T) {
	block := attributesOf("id", `{"type":"number","required":true}`, "name", text, "note", text, "pin", writeOnly) + "," +
		blockOf("rule", "list", 0, attributesOf("port", text))
	const all = whole + "idArguments: true\nwriteOnlySecrets: true"
	for _, c := range []struct{ top, resource, says, fixedTop, fixed string }{
		{whole + "writeOnlySecrets: true", "", "add `idArguments: true`", all, ""},
		{whole + "idArguments: true", "", "add `writeOnlySecrets: true`", whole + "idArguments: true", "fields: {pin: {sensitive: false}}"},
		{"objectBlocks: true", "", "objectBlocks needs a provider that runs from this file", "", ""},
		{"", "fields: {name: {connectionKey: k}}", "connectionKey needs a provider", all, "fields: {name: {connectionKey: k}}"},
		{all, "fields: {nam: {connectionKey: k}}", `did you mean "name"?`, all, "externalName: name, fields: {name: {connectionKey: k}}"},
		{all, "fields: {name: {connectionKey: a/b}}", "use letters, digits", all, "fields: {id: {connectionKey: a_b.c}}"},
		{all, "fields: {name: {connectionKey: attribute.x}}", "do not start with", all, ""},
		{all, "fields: {name: {connectionKey: k}, note: {connectionKey: k}}", "is also that of name", all, ""},
		{all, "fields: {rule.port: {connectionKey: k}}", "set connectionKey on rule", all, "fields: {rule: {connectionKey: k}}"},
		{all, "fields: {pin: {connectionKey: k}}", "it is stored nowhere", all, ""},
		{all, "fields: {rule.port: {lateInit: true}}", "true on rule", all, "fields: {rule: {lateInit: true}, rule.port: {lateInit: false}}"},
		{all, "fields: {id: {omit: true}}", "only the type of a number", all, "fields: {id: {type: int64}}"},
		{"plugin: {source: a/t, fields: {hots: {connectionKey: k}}}", "", `did you mean "host"?`, all, ""},
	} {
		if _, got := define(t, c.top, c.resource, block); !strings.Contains(got, c.says) {
			t.Errorf("%s %s: got %q, want %q", c.top, c.resource, got, c.says)
		}
		if _, got := define(t, c.fixedTop, c.fixed, block); got != "" {
			t.Errorf("%s %s: got %q", c.fixedTop, c.fixed, got)
		}
	}
}

func TestAReferenceToAResourceWithNoIDNeedsAnAttribute(t *testing.T) {
	block := attributesOf("parent", text, "uuid", `{"type":"string","computed":true}`)
	for resource, warns := range map[string]bool{
		"references: {parent: {terraformName: t_r}}":                                  true,
		"references: {parent: {terraformName: t_r, attribute: uuid}}":                 false,
		"references: {parent: {terraformName: t_r}}, externalName: {attribute: uuid}": false,
	} {
		if _, got := define(t, whole, resource, block); strings.Contains(got, "t_r has no id") != warns {
			t.Errorf("%s: got %q", resource, got)
		}
	}
}

func TestLateInitIsChosenByTheNearest(t *testing.T) {
	block := attributesOf("a", text, "b", text) + "," + blockOf("rule", "list", 0, attributesOf("port", text))
	r, _ := define(t, whole+"lateInit: true", "lateInit: false, fields: {a: {lateInit: true}, rule.port: {lateInit: false}}", block)
	if traits := fieldspec.TraitsOf(r); !*traits.LateInitOf("a") || *traits.LateInitOf("b") {
		t.Errorf("got %+v", traits)
	}
	if got := r.LateInitializer.IgnoredFields; !slices.Equal(got, []string{"rule.port"}) {
		t.Errorf("upjet is to ignore %q", got)
	}
	if r, _ := define(t, whole+"lateInit: true", "", block); !*fieldspec.TraitsOf(r).LateInitOf("b") {
		t.Error("the provider's choice is lost")
	}
}

func TestAReferenceReadsTheAttributeThatNamesItsTarget(t *testing.T) {
	r, _ := define(t, whole, "references: {parent: {terraformName: t_r}}, externalName: {attribute: uuid}",
		attributesOf("parent", text, "uuid", `{"type":"string","computed":true}`))
	if spec, err := refspec.Decode(r.References["parent"].Extractor); err != nil || !slices.Equal(spec.Attributes, []string{"uuid"}) {
		t.Errorf("got %+v, %v", spec, err)
	}
}
