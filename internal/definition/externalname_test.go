package definition_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
)

const attributes = `"name":{"type":"string","required":true},"zone":{"type":"string","required":true},
	"arn":{"type":"string","computed":true},
	"key":{"type":"string","optional":true,"sensitive":true},"tags":{"type":["list","string"],"optional":true}`

func externalName(t *testing.T, text string, withID bool) (config.ExternalName, string) {
	t.Helper()
	c, err := project.ParseConfig(
		[]byte("prefix: t\nmodule: example.com/t\nplugin: {source: a/t}\nresources:\n  t_r:\n    externalName: " + text))
	if err != nil {
		return config.ExternalName{}, err.Error()
	}
	id := map[bool]string{true: `"id":{"type":"string","computed":true},`}[withID]
	p := project.New(c,
		project.Schema{Resources: map[string]json.RawMessage{"t_r": json.RawMessage(`{"block":{"attributes":{` + id + attributes + `}}}`)}})
	return p.Cluster.Resources["t_r"].ExternalName, p.Diagnostics.Error()
}

func TestAnExternalNameGoesToTerraformAndBack(t *testing.T) {
	for text, want := range map[string]string{
		"provider":          "web map[zone:eu]",
		"name":              "web map[name:web zone:eu]",
		"{parameter: zone}": "web map[zone:web]",
		`{parameter: name, template: "{{ .parameters.zone }}/{{ .external_name }}"}`: "eu/web map[name:web zone:eu]",
	} {
		name, problems := externalName(t, text, true)
		params := map[string]any{"zone": "eu"}
		name.SetIdentifierArgumentFn(params, "web")
		id, err := name.GetIDFn(t.Context(), "web", params, nil)
		back, _ := name.GetExternalNameFn(map[string]any{"id": id})
		if got := fmt.Sprint(id, " ", params); got != want || back != "web" || err != nil || problems != "" {
			t.Errorf("%s: got %s and %q, want %s (%v %s)", text, got, back, want, err, problems)
		}
	}
}

func TestAResourceWithoutAnIDIsNamedByAField(t *testing.T) {
	for text, want := range map[string]string{
		"{parameter: zone}": "eu", "{attribute: arn}": "7", `{attribute: arn, template: "{{ .parameters.zone }}/{{ .external_name }}"}`: "7",
	} {
		name, problems := externalName(t, text, false)
		got, err := name.GetExternalNameFn(map[string]any{"zone": "eu", "arn": 7})
		if got != want || err != nil || problems != "" || name.DisableNameInitializer != (want == "7") {
			t.Errorf("%s: got %q, %v, %q", text, got, err, problems)
		}
	}
}

func TestAWrongExternalNameIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"vendor":                               `externalName is "vendor": use provider, name`,
		"[name]":                               "line 6: expected a mapping",
		"{parameters: zone}":                   `did you mean "parameter"?`,
		"{parameter: zon}":                     `did you mean "zone"?`,
		"{parameter: arn}":                     `needs the argument "arn"`,
		"{attribute: arm}":                     `did you mean "arn"?`,
		"{attribute: key}":                     "would show the sensitive key",
		"{attribute: arn, parameter: zone}":    "keep one",
		"{parameter: key}":                     "would show the sensitive key",
		"{parameter: tags}":                    "needs a string or a number",
		`{template: "{{ .external_name"}`:      "is wrong",
		`{template: "{{.parameters.region}}"}`: `reads the argument "region"`,
		`{template: "{{ .parameters.key }}"}`:  "would show the sensitive key",
		`{template: "{{ .name | ToLower }}"}`:  "reads .name: use .external_name",
		`{parameter: name, template: "a.b/c"}`: "never reads .external_name",
	} {
		if _, got := externalName(t, text, true); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestEachScopeHasItsOwnSchemasToConfigure(t *testing.T) {
	built := definition.Build(definition.Input{
		Config: definition.Config{
			Prefix: "t", Scopes: []string{definition.ScopeCluster, definition.ScopeNamespaced}, Resources: map[string]definition.Resource{"t_r": {}},
		},
		Schemas: map[string]json.RawMessage{"t_r": json.RawMessage(`{"block":{"attributes":{` + attributes + `}}}`)},
		Configure: func(p *config.Provider) {
			p.AddResourceConfigurator("t_r", func(r *config.Resource) { r.TerraformResource.Schema["name"].Description += "once" })
		},
	})
	for _, p := range []*config.Provider{built.Cluster, built.Namespaced} {
		if got := p.Resources["t_r"].TerraformResource.Schema["name"].Description; got != "once" {
			t.Errorf("%s has %q", p.RootGroup, got)
		}
	}
}
