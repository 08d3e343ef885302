// Package template keeps text from being evaluated. In the CLI's configuration
// every string and key is a template, and upjet's SDKv2 client evaluates a string
// that calls a function.
package template

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Quote returns the template that gives a text. Escape would not always do: HCL
// drops a byte order mark, and ignores escapes after a lone carriage return.
func Quote(text string) string {
	if isPlain(text) {
		return text
	}
	var quoted strings.Builder
	for _, r := range text {
		if r < ' ' || strings.ContainsRune(`"\$%`+byteOrderMark, r) {
			fmt.Fprintf(&quoted, `\u%04x`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `${"` + quoted.String() + `"}`
}

const byteOrderMark = "\ufeff"

func isPlain(text string) bool {
	return !strings.Contains(text, "${") && !strings.Contains(text, "%{") && !strings.HasPrefix(text, byteOrderMark)
}

// Escape is the inverse of Unescape.
func Escape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "${", "$${"), "%{", "%%{")
}

// Unescape reads $${ as ${ and %%{ as %{, and all else as it is.
func Unescape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "$${", "${"), "%%{", "%{")
}

// gives reports whether the CLI would make just that text of a template. It only
// parses, so a template that has any expression gives none.
func gives(template, text string) bool {
	if isPlain(template) {
		return template == text
	}
	parsed, problems := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
	whole, isTemplate := parsed.(*hclsyntax.TemplateExpr)
	if problems.HasErrors() || !isTemplate {
		return false
	}
	var given strings.Builder
	for _, part := range whole.Parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		if !isLiteral || literal.Val.Type() != cty.String {
			return false
		}
		given.WriteString(literal.Val.AsString())
	}
	return given.String() == cty.NormalizeString(text)
}

// wasChanged reports whether the CLI takes a text without an error, and makes another of it.
func wasChanged(text string) bool {
	if gives(text, text) {
		return false
	}
	parsed, problems := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		return false
	}
	// A workspace declares nothing, so it has only Terraform's own names.
	undeclared := func(v hcl.Traversal) bool { return v.RootName() != "path" && v.RootName() != "terraform" }
	return !slices.ContainsFunc(parsed.Variables(), undeclared)
}

var call = regexp.MustCompile(`(?s)\$\{\w+\s*\(.*\}`)

// CallsFunction reports whether upjet's SDKv2 client would try to evaluate a text.
func CallsFunction(text string) bool {
	return call.MatchString(text)
}

// MapText returns decoded JSON with each string and each key replaced.
func MapText(v any, replace func(string) string) any {
	switch v := v.(type) {
	case string:
		return replace(v)
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = MapText(e, replace)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, e := range v {
			out[replace(key)] = MapText(e, replace)
		}
		return out
	}
	return v
}
