package refspec

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/pkg/errors"
)

// A Format is text with verbs.
type Format struct {
	// Pieces has the text around the verbs: one more than there are of those.
	Pieces []string
	verbs  []rune
}

// ParseFormat takes the letters that may be verbs. Values are passed as text, so those are s, and q for a JSON string.
func ParseFormat(text, letters string) (f Format, err error) {
	var piece strings.Builder
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "%")
		piece.WriteString(before)
		if !found {
			f.Pieces = append(f.Pieces, piece.String())
			return f, nil
		}
		switch verb, size := utf8.DecodeRuneInString(after); {
		case verb == '%':
			piece.WriteByte('%')
		case strings.ContainsRune(letters, verb):
			f.Pieces, f.verbs = append(f.Pieces, piece.String()), append(f.verbs, verb)
			piece.Reset()
		default:
			return Format{}, errors.Errorf("the format %.200q has the verb %q: values are passed as text, so use %%%s, or %%%% for a percent sign",
				text, "%"+after[:size], strings.Join(strings.Split(letters, ""), " or %"))
		}
		rest = after[1:]
	}
}

// Verbs counts them.
func (f Format) Verbs() int {
	return len(f.verbs)
}

// Fill takes a value for each verb.
func (f Format) Fill(values ...string) string {
	var text strings.Builder
	for i, verb := range f.verbs {
		text.WriteString(f.Pieces[i])
		if verb == 'q' {
			text.WriteString(asJSON(values[i]))
		} else {
			text.WriteString(values[i])
		}
	}
	return text.String() + f.Pieces[len(f.verbs)]
}

func asJSON(value string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A string always encodes.
	return strings.TrimSuffix(text.String(), "\n")
}
