package direct

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/block"
	"github.com/typedref/typedref/internal/text/spell"
)

// inManifestsWords names the fields of an error as a manifest spells them.
func (r *caller) inManifestsWords(err error) error {
	var mistake block.Mistake
	var diagnostics plugin.Diagnostics
	switch {
	case errors.As(err, &mistake):
		if _, isSecret := r.job.Carried.SecretAround(mistake.Path); isSecret || mistake.Value == nil {
			return errors.Errorf("%s: %s", r.locate(mistake.Path), mistake.Problem)
		}
		return errors.Errorf("%s is %s, and %s",
			r.locate(mistake.Path), spell.Brief(template.MapText(mistake.Value, r.job.Hide)), mistake.Problem)
	case errors.As(err, &diagnostics):
		diagnostics = slices.Clone(diagnostics)
		for i, d := range diagnostics {
			if len(d.Path) > 0 {
				diagnostics[i] = plugin.Diagnostic{Summary: r.locate(d.Path).String() + ": " + d.Summary, Detail: d.Detail}
			}
		}
		return diagnostics
	}
	return err
}

func (r *caller) locate(at object.Path) object.Path {
	at, _ = r.job.Carried.SecretAround(at)
	field, _ := carried.Locate(r.blank.ForProvider(), at)
	return field
}

// argumentPath matches SDKv2's rule.0.port, and the Framework's rule[0].port. It also matches
// all that follows the words which bring in values, since one of those may be spelt as a field is.
var argumentPath = regexp.MustCompile(`(?s)\b(be one of|got)\b.*|\b[a-z]\w*(\.\w+|\[\d+\])*`)

// respelt also does so for the fields that a refusal of the configuration names in its text, such as those that conflict.
func (r *caller) respelt(err error) error {
	var diagnostics plugin.Diagnostics
	if !errors.As(err, &diagnostics) {
		return err
	}
	respell := func(text string) string {
		// Secrets go first: one that has been respelt would not be recognized.
		return argumentPath.ReplaceAllStringFunc(r.job.Hide(text), r.respell)
	}
	diagnostics = slices.Clone(diagnostics)
	for i, d := range diagnostics {
		diagnostics[i].Summary, diagnostics[i].Detail = respell(d.Summary), respell(d.Detail)
	}
	return diagnostics
}

// respell leaves a single word alone, which may be prose.
func (r *caller) respell(word string) string {
	if !strings.ContainsAny(word, "_.[") || strings.Contains(word, " ") {
		return word
	}
	var at object.Path
	for _, part := range strings.FieldsFunc(word, func(letter rune) bool { return strings.ContainsRune(".[]", letter) }) {
		step := object.Field(part)
		if index, err := strconv.Atoi(part); err == nil {
			step = object.Index(index)
		}
		at = append(at, step)
	}
	if r.resource.Block.At(at) == nil {
		return word
	}
	return r.locate(at)[len(r.blank.ForProvider().Path(object.InManifest)):].String()
}
