package project_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/types/reference"
)

const (
	provider = `{"resource_schemas":{
"t_node":{"block":{"attributes":{"parent":{"type":"string","optional":true}}}},
"t_tuple":{"block":{"attributes":{"pair":{"type":["tuple",["string"]],"optional":true}}}},
"t_null":{"block":{"attributes":{"x":null}}}}}`
	schema = `{"format_version":"1.0","provider_schemas":{"example.com/acme/t":` + provider + `}}`
	head   = "prefix: t\nmodule: example.com/t\n"
	config = head + "resources:\n  t_node:\n    references:\n      parent: {terraformName: t_node, format: \"é %s\"}\n"
)

func load(t *testing.T, schema, config string) (*project.Project, error) {
	t.Helper()
	dir := t.TempDir()
	testmod.Write(t, dir, "schema.json", schema)
	testmod.Write(t, dir, "typedref.yaml", config)
	return project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml"))
}

func asUTF16(order binary.AppendByteOrder) func(string) string {
	return func(text string) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
			out = order.AppendUint16(out, unit)
		}
		return string(out)
	}
}

func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"BOM":      func(s string) string { return "\ufeff" + s },
		"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16LE": asUTF16(binary.LittleEndian),
		"UTF-16BE": asUTF16(binary.BigEndian),
	} {
		p, err := load(t, save(schema), save(config))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := reference.NewPlan(p.Cluster).Bindings()[0].Row().Source; got != `format("é %s", external-name)` {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestRootGroups(t *testing.T) {
	for keys, want := range map[string]string{
		"":                       "t.crossplane.io t.m.crossplane.io",
		"rootGroup: acme.io\n":   "acme.io acme.m.io",
		"scopes: [cluster]\n":    "t.crossplane.io ",
		"scopes: [namespaced]\n": " t.m.crossplane.io",
		"scopes: [namespaced]\nrootGroup: acme.io\n":        " acme.io",
		"rootGroup: acme.io\nnamespacedGroup: ns.acme.io\n": "acme.io ns.acme.io",
	} {
		p, err := load(t, schema, keys+config)
		if err != nil {
			t.Fatal(err)
		}
		var cluster, namespaced string
		if p.Cluster != nil {
			cluster = p.Cluster.RootGroup
		}
		if p.Namespaced != nil {
			namespaced = p.Namespaced.RootGroup
		}
		if got := cluster + " " + namespaced; got != want {
			t.Errorf("%q: got %q, want %q", keys, got, want)
		}
	}
}

func TestProviderPicksOneOfSeveral(t *testing.T) {
	two := `{"format_version":"1.0","provider_schemas":{"example.com/acme/t":` + provider + `,"example.com/acme/not":{}}}`
	for _, name := range []string{"t", "acme/t", "example.com/acme/t"} {
		if p, err := load(t, two, "provider: "+name+"\n"+config); err != nil || p.Schema.Address != "example.com/acme/t" {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := load(t, two, config); err == nil || !strings.Contains(err.Error(), "set provider in the config to one of") {
		t.Errorf("got %v", err)
	}
}

func TestBadInputSaysWhereAndWhat(t *testing.T) {
	var manyKeys strings.Builder
	for i := range 20_001 {
		fmt.Fprintf(&manyKeys, "  r%d: {}\n", i)
	}
	for want, c := range map[string]struct{ schema, config string }{
		`line 7: unknown key "shortgroup": did you mean "shortGroup"?`:   {config: config + "    shortgroup: x\n"},
		`line 7: unknown key "terraformNam"`:                             {config: config + "      x: {anyOf: [{terraformNam: y}]}\n"},
		`line 7: the key "t_node" is already on line 4`:                  {config: config + "  t_node: {}\n"},
		"line 7: a second YAML document":                                 {config: config + "---\nprefix: u\n"},
		"line 7: expected true or false":                                 {config: config + "keepFloat64: maybe\n"},
		"line 7: expected a list":                                        {config: config + "scopes: cluster\n"},
		"line 7: the list has an empty item":                             {config: config + "scopes: [cluster, null]\n"},
		"line 7: the value is missing":                                   {config: config + "      x: {attribute: }\n"},
		"line 7: expected a mapping with keys among":                     {config: config + "      x: t_node\n"},
		`unknown scope "namespace": did you mean "namespaced"?`:          {config: config + "scopes: [namespace]\n"},
		"attribute and attributes are both set":                          {config: config + "      x: {attribute: a, attributes: [b]}\n"},
		"line 7 is indented with a tab":                                  {config: config + "\tkind: X\n"},
		"line 1 is a Markdown fence":                                     {config: "```yaml\n" + config},
		"line 1 has a no-break space":                                    {config: "scopes:\u00a0[cluster]\n" + config},
		"line 7 has a format that starts with %":                         {config: config + "      x: {format: %s}\n"},
		`namespacedGroup is "Acme"`:                                      {config: config + "namespacedGroup: Acme\n"},
		"the file is empty":                                              {config: "# Nothing.\n"},
		`module is ""`:                                                   {config: "prefix: t\n"},
		"more than the limit of 20000 keys":                              {config: head + "resources:\n" + manyKeys.String()},
		`t_nod: the schema has no such resource: did you mean "t_node"?`: {config: config + "  t_nod:\n"},
		"line 7 has a join that starts with ,: put it in quotes":         {config: config + "      x: {join: ,,}\n"},
		"line 8 has a join that starts with -":                           {config: config + "      x:\n        join: -\n"},
		"line 8: YAML reads a bare |, > or !":                            {config: config + "      x:\n        join: |\n"},
		"line 9: YAML reads a bare |, > or !":                            {config: config + "      x:\n\n        format: >\n"},
		"line 2 is not UTF-8":                                            {config: "#\n# Gr\xf6\xdfe\n" + config},
		"line 1 is a directive for another version of YAML":              {config: "%YAML 1.2\n---\n" + config},
		`integers is "all": use ids`:                                     {config: config + "integers: all\n"},
		`line 7: unknown key "typ": did you mean "type"?`:                {config: config + "    fields: {a: {typ: json}}\n"},
		"line 7: expected true or false, without quotes":                 {config: config + "    fields: {a: {sensitive: maybe}}\n"},
		"the field is in fields twice":                                   {config: config + "    fields: {a.b: {omit: true}, 'a[*].b': {}}\n"},
		"line 1: other text surrounds the JSON":                          {schema: "$ terraform providers schema -json\n" + schema},
		"other text surrounds the JSON: remove it":                       {schema: schema + "\nDone in 3s\n"},
		"t_null: upjet cannot read its schema":                           {config: config + "  t_null:\n"},
		"schema.json: line 2: unexpected end":                            {schema: schema[:100]},
		"nested deeper than the limit of 200":                            {schema: strings.Repeat("[", 1<<20)},
		"it holds no provider":                                           {schema: `{"format_version":"1.0"}`},
		"not a provider schema":                                          {schema: `[]`},
		"format_version":                                                 {schema: strings.Replace(schema, "1.0", "9.0", 1)},
		"NUL bytes":                                                      {schema: "{\x00}\x00"},
	} {
		if c.schema == "" {
			c.schema = schema
		} else {
			c.config = config
		}
		if _, err := load(t, c.schema, c.config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sparse")
	testmod.Write(t, "", file, "")
	if err := os.Truncate(file, 1<<32); err != nil {
		t.Fatal(err)
	}
	if _, err := project.ReadSchema(file, project.Pick{}); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v", err)
	}
}
