package suggest

import (
	"fmt"
	"go/format"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"
)

// WriteGo writes a Go file for a provider's config package. Its one function,
// ConfigureSuggested, adds the suggestions to a provider as references.
func WriteGo(w io.Writer, suggestions []Suggestion) error {
	var body strings.Builder
	helpers := false
	groups := byInput(suggestions)
	slices.SortStableFunc(groups, func(a, b []Suggestion) int { return strings.Compare(a[0].Resource, b[0].Resource) })
	for i, choices := range groups {
		first := choices[0]
		if i == 0 || groups[i-1][0].Resource != first.Resource {
			fmt.Fprintf(&body, "p.AddResourceConfigurator(%q, func(r *config.Resource) {\n", first.Resource)
		}
		fmt.Fprintf(&body, "r.References[%q] = ", first.Path)
		if len(choices) == 1 {
			body.WriteString(goChoice(first, "config.Reference") + goComment(first))
		} else {
			body.WriteString("trconfig.AnyOf([]config.Reference{\n")
			for _, s := range choices {
				body.WriteString(goChoice(s, "") + "," + goComment(s))
			}
			body.WriteString("})\n")
		}
		if i == len(groups)-1 || groups[i+1][0].Resource != first.Resource {
			body.WriteString("})\n")
		}
		helpers = helpers || len(choices) > 1 || first.Attribute != ""
	}

	imports := `"github.com/crossplane/upjet/v2/pkg/config"`
	if helpers {
		imports += "\n" + `trconfig "github.com/typedref/typedref/pkg/config"`
	}
	text, err := format.Source(fmt.Appendf(nil, `package config

import (
%s
)

// ConfigureSuggested adds references that typedref suggested. Call it before
// the provider's ConfigureResources.
func ConfigureSuggested(p *config.Provider) {
%s}
`, imports, body.String()))
	if err != nil {
		return errors.Wrap(err, "cannot format the suggestions as Go")
	}
	_, err = w.Write(text)
	return errors.Wrap(err, "cannot write the suggestions")
}

// goChoice uses upjet's own struct wherever that is enough.
func goChoice(s Suggestion, structType string) string {
	if s.Attribute == "" {
		return fmt.Sprintf("%s{TerraformName: %q}", structType, s.Target)
	}
	return fmt.Sprintf("trconfig.To(%q, trconfig.Attribute(%q))", s.Target, s.Attribute)
}

func goComment(s Suggestion) string {
	reason := strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return ' '
	}, s.Reason)
	return fmt.Sprintf(" // %.2f: %s\n", s.Confidence, reason)
}
