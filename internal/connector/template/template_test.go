package template_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/connector/template"
)

// evaluate reads a string as Terraform reads one in main.tf.json.
func evaluate(text string) (string, bool) {
	encoded, _ := json.Marshal(text)
	expression, _ := hcljson.ParseExpression(encoded, "")
	v, problems := expression.Value(&hcl.EvalContext{})
	if problems.HasErrors() || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

func TestEveryShortTextArrivesThroughHCL(t *testing.T) {
	texts := []string{""}
	for i := 0; utf8.RuneCountInString(texts[i]) < 5; i++ {
		for _, letter := range "$%{}\"\\\n\r\ufeff" {
			texts = append(texts, texts[i]+string(letter))
		}
	}
	for _, text := range texts {
		if got, ok := evaluate(template.Quote(text)); !ok || got != text {
			t.Fatalf("%q, quoted as %q, gave %q", text, template.Quote(text), got)
		}
		if got := template.Unescape(template.Escape(text)); got != text {
			t.Fatalf("%q came back from its escapes as %q", text, got)
		}
		meant := template.Unescape(text)
		if got, ok := evaluate(text); template.Everything.Gave(text, meant) != (ok && got == meant) {
			t.Fatalf("%q gives %q, and Gave is wrong about %q", text, got, meant)
		}
	}
}

func TestWhatTheCLIChanged(t *testing.T) {
	for text, want := range map[string]bool{
		"plain $ {": false, "pa$${x}ss": true, "100%%{": true, `${file("f")}`: true, "${path.cwd}": true,
		"pa${x}ss": false, "open${": false,
	} {
		if got := template.Everything.Changed(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
