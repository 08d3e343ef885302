package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/suggest"
)

const header = "prefix: x\nmodule: example.com/x\n"

func read(t *testing.T, text string) project.Config {
	t.Helper()
	path := filepath.Join(t.TempDir(), "typedref.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := project.ReadConfig(path)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return c
}

func add(t *testing.T, text string, suggestions ...suggest.Suggestion) string {
	t.Helper()
	out, err := Add([]byte(text), suggestions)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestAddOnlyAddsLines(t *testing.T) {
	const want = `# Our provider.

prefix: x # short
module: example.com/x
scopes: [cluster]

resources:
  x_a:
    kind: "A"
    references:
      # Published in v1.
      old: {terraformName: x_b} # keep
+      b_id: {terraformName: x_b, attribute: num_id} # suggested, 0.90: why

  # The second.
  x_b: # bare
+    references:
+      c_id:
+        anyOf:
+          - {terraformName: x_a} # suggested, 0.40: one
+          - {terraformName: x_c} # suggested, 0.30: other

  x_c:
    kind: C
    # shortGroup: c

  x_d: {}
# The end.
`
	var before strings.Builder
	for line := range strings.Lines(want) {
		if line[0] != '+' {
			before.WriteString(line)
		}
	}
	for name, saved := range map[string]*strings.Replacer{
		"as it is":    strings.NewReplacer(),
		"CRLF":        strings.NewReplacer("\n", "\r\n"),
		"four spaces": strings.NewReplacer("  ", "    "),
	} {
		got := add(t, saved.Replace(before.String()),
			suggest.Suggestion{Resource: "x_a", Path: "b_id", Target: "x_b", Attribute: "num_id", Confidence: 0.9, Reason: "why"},
			suggest.Suggestion{Resource: "x_b", Path: "c_id", Target: "x_a", Confidence: 0.4, Reason: "one"},
			suggest.Suggestion{Resource: "x_b", Path: "c_id", Target: "x_c", Confidence: 0.3, Reason: "other"})
		if diff := cmp.Diff(saved.Replace(strings.ReplaceAll(want, "\n+", "\n")), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// However the config is written, it must mean what it did plus one reference.
func TestAddChangesOneResource(t *testing.T) {
	const refs = "{old: {terraformName: x_b}}"
	for name, text := range map[string]string{
		"null resource":       header + "resources:\n  x_a:\n  x_b: ~\n",
		"null references":     header + "resources:\n  x_a:\n    references: null # none\n",
		"flow":                header + "resources: {x_a: {kind: A, references: " + refs + "}} # all\n",
		"JSON":                `{"prefix": "x", "module": "example.com/x", "resources": {"x_a": {}, "x_b": {"kind": "B"}}}`,
		"empty documents":     "---\n---\n" + header + "resources:\n  x_a: {}\n---\n",
		"anchored resource":   header + "resources:\n  x_a: &r\n    references: " + refs + "\n  x_b: *r\n",
		"anchored null":       header + "resources:\n  x_a: &r\n  x_b: *r\n",
		"aliased null":        header + "resources:\n  x_b: &r\n  x_a: *r\n",
		"aliased resource":    header + "resources:\n  x_b: &r\n    references: " + refs + "\n  x_a: *r # same\n",
		"anchored references": header + "resources:\n  x_a:\n    references: &r " + refs + "\n  x_b:\n    references: *r\n",
		"aliased references":  header + "resources:\n  x_b:\n    references: &r " + refs + "\n  x_a:\n    references: *r\n",
		"merged references":   header + "resources:\n  x_b: &r\n    references: " + refs + "\n  x_a:\n    <<: [*r]\n    kind: A\n",
		"merged resources":    header + "resources:\n  <<: {x_a: {kind: A}}\n  x_b:\n",
		"text of many lines": header +
			"resources:\n  x_a:\n    references:\n      old:\n        join: |+\n          a\n\n\n        terraformName: x_b\n",
	} {
		t.Run(name, func(t *testing.T) {
			want := read(t, text)
			r := want.Resources["x_a"]
			if r.References == nil {
				r.References = map[string]definition.Reference{}
			}
			r.References["new_id"] = definition.Reference{Choice: definition.Choice{TerraformName: "x_b"}}
			want.Resources["x_a"] = r

			got := add(t, text, suggest.Suggestion{Resource: "x_a", Path: "new_id", Target: "x_b"})
			if diff := cmp.Diff(want, read(t, got)); diff != "" {
				t.Errorf("(-want +got):\n%s\nin:\n%s", diff, got)
			}
			if strings.Count(got, "#") != strings.Count(text, "#")+1 {
				t.Errorf("a comment was lost or made up:\n%s", got)
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	for _, s := range []string{"null", "true", "1", "<<", "a: b", "}, x: {", "# c", "*a", "a\nb: c", "a\u2028b"} {
		got := read(t, add(t, header+"resources:\n  x_a:\n", suggest.Suggestion{Resource: "x_a", Path: s, Target: s, Attribute: s, Reason: s}))
		want := map[string]definition.Reference{s: {Choice: definition.Choice{TerraformName: s, Attribute: &s}}}
		if diff := cmp.Diff(want, got.Resources["x_a"].References); diff != "" {
			t.Errorf("%q (-want +got):\n%s", s, diff)
		}
	}
}

func TestASuggestionForADataSourceGoesUnderDataSources(t *testing.T) {
	const config = header + "resources:\n  x_a: {}\ndataSources:\n  x_a: {}\n"

	c := read(t, add(t, config,
		suggest.Suggestion{Resource: "data.x_a", Path: "a_id", Target: "x_a"},
		suggest.Suggestion{Resource: "x_a", Path: "parent_id", Target: "data.x_a"}))

	ofData, ofResource := c.DataSources["x_a"].References, c.Resources["x_a"].References
	if ofData["a_id"].TerraformName != "x_a" || ofResource["parent_id"].TerraformName != "data.x_a" || len(c.All()) != 2 {
		t.Errorf("got %+v", c.All())
	}
}
