package refspec

import (
	"strings"
	"unicode/utf8"

	"github.com/pkg/errors"
)

// SplitFormat returns the text around a format's verbs: one piece more than
// there are verbs. Values are passed as text, so the only verb is %s.
func SplitFormat(format string) ([]string, error) {
	var pieces []string
	var piece strings.Builder
	for rest := format; ; {
		text, after, found := strings.Cut(rest, "%")
		piece.WriteString(text)
		if !found {
			return append(pieces, piece.String()), nil
		}
		verb, size := utf8.DecodeRuneInString(after)
		switch verb {
		case '%':
			piece.WriteByte('%')
		case 's':
			pieces = append(pieces, piece.String())
			piece.Reset()
		default:
			return nil, errors.Errorf("the format %q has the verb %q: values are passed as text, so use %%s, or %%%% for a percent sign",
				format, "%"+after[:size])
		}
		rest = after[size:]
	}
}
