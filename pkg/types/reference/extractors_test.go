package reference_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/pkg/types/reference"
)

func TestAnExtractorThatNeedsAFloatIsNamed(t *testing.T) {
	r := config.DefaultResource("p_node", &schema.Resource{Schema: map[string]*schema.Schema{
		"peer": {Type: schema.TypeString, Optional: true}, "team_id": {Type: schema.TypeFloat, Computed: true},
	}}, nil, nil)
	r.References["peer"] = config.Reference{TerraformName: "p_node", Extractor: `example.com/p/config.Read("atProvider.teamId")`}
	p := &config.Provider{ModulePath: "example.com/p", RootGroup: "example.com", Resources: map[string]*config.Resource{r.Name: r}}
	const paved = "v := fieldpath.PaveObject(mg).GetValue(path)\n"
	const head = "\ufeffpackage config\r\nimport \"example.com/p/text\"\nfunc Read(path string) string {\n"
	integers := reference.Integers(reference.IntegerSource{IDNames: true})
	for body, place := range map[string]string{
		paved + "return format(v.(float64))":                                                        "config/read.go:5",
		paved + "f, _ := v.(float64); return fmt.Sprint(f)":                                         "config/read.go:5",
		paved + "switch v := v.(type) { case float64: return format(v); default: return `` }":       "config/read.go:5",
		paved + `return fmt.Sprintf("%.0f", v)`:                                                     "config/read.go:5",
		paved + "return text.Of(v)":                                                                 "text/text.go:2",
		"\nreturn fmt.Sprintf(`%.0f`, *mg.(*Node).Status.AtProvider.TeamID)":                        "config/read.go:5",
		paved + "return fmt.Sprint(v)":                                                              "",
		paved + "switch v := v.(type) { case float64, int64: return format(v) }":                    "",
		paved + "switch n := v.(type) { case float64: return f(n); default: return fmt.Sprint(n) }": "",
		paved + "if f, ok := v.(float64); ok { return format(f) }; return fmt.Sprint(v)":            "",
		"return format(mg.GetObservation()[path].(float64))":                                        "",
		"this is no Go": "",
	} {
		source := reference.WithSource(fstest.MapFS{
			"config/read.go": {Data: []byte(head + body + "}")},
			"text/text.go":   {Data: []byte("package text\nfunc Of(v any) string { return format(v.(float64)) }")},
		})
		err := reference.NewPlan(p, source, integers).Err()
		want := `peer: its extractor Read("atProvider.teamId") takes only a float64 at ` + place + ", and p_node.team_id is now an int64"
		if (err == nil) != (place == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want the place %q", body, err, place)
		}
		if err := reference.NewPlan(p, source, reference.KeepFloat64()).Err(); err != nil {
			t.Errorf("%s: with no field retyped: %v", body, err)
		}
	}

	r.References["peer"] = config.Reference{TerraformName: "p_node", Extractor: `example.com/p/config.Read("atProvider.weight")`}
	source := fstest.MapFS{"config/read.go": {Data: []byte(head + paved + "return f(v.(float64)) }")}}
	if err := reference.NewPlan(p, reference.WithSource(source), integers).Err(); err != nil {
		t.Errorf("the field that it reads is still a float64: %v", err)
	}
}
