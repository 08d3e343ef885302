package object

import (
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/go-openapi/jsonpointer"
)

// String is Crossplane's field path, which upjet reads too: rule[0].owners[web].
func (p Path) String() string {
	var b strings.Builder
	for _, s := range p {
		switch {
		case s.kind == indexStep:
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		case s.kind == everyStep:
			b.WriteString("[*]")
		case s.kind == keyStep || s.name == "*" || strings.Contains(s.name, "."):
			b.WriteString("[" + s.name + "]")
		default:
			b.WriteString("." + s.name)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// ParseFieldPath reads Crossplane's field path, in which * is Every.
func ParseFieldPath(text string) (Path, error) {
	segments, err := fieldpath.Parse(text)
	p := make(Path, len(segments))
	for i, s := range segments {
		switch {
		case s.Type == fieldpath.SegmentIndex:
			p[i] = Index(int(s.Index))
		case s.Field == "*":
			p[i] = Every()
		default:
			p[i] = Field(s.Field)
		}
	}
	return p, err
}

// Quoted is the spelling of the record of references and of their condition, which
// holds any key: rule[0].owners["web"], and rule[].id for Every.
func (p Path) Quoted() string {
	var b []byte
	for _, s := range p {
		b = s.appendQuoted(b)
	}
	return strings.TrimPrefix(string(b), ".")
}

func (s Step) appendQuoted(b []byte) []byte {
	if s.kind == fieldStep && s.name != "" && !strings.ContainsAny(s.name, `.[]" `) {
		return append(append(b, '.'), s.name...)
	}
	b = append(b, '[')
	switch s.kind {
	case indexStep:
		b = strconv.AppendInt(b, int64(s.index), 10)
	case fieldStep, keyStep:
		b = strconv.AppendQuote(b, s.name)
	case everyStep:
	}
	return append(b, ']')
}

// ParseQuoted undoes Quoted. It makes some path of any text, since users can edit a record.
func ParseQuoted(text string) Path {
	var p Path
	for text != "" {
		var step Step
		step, text = cutStep(text)
		p = append(p, step)
		text = strings.TrimPrefix(text, ".")
	}
	return p
}

func cutStep(text string) (step Step, rest string) {
	inside, isBracket := strings.CutPrefix(text, "[")
	if !isBracket {
		end := strings.IndexAny(text+".", ".[")
		return Field(text[:end]), text[end:]
	}
	if quoted, err := strconv.QuotedPrefix(inside); err == nil {
		key, _ := strconv.Unquote(quoted)
		return Key(key), strings.TrimPrefix(inside[len(quoted):], "]")
	}
	digits, rest, _ := strings.Cut(inside, "]")
	if i, err := strconv.Atoi(digits); err == nil {
		return Index(i), rest
	}
	return Every(), rest
}

// Fill puts steps in the place of each [] of a quoted path. A resolver does that for every
// field in every reconcile, so it parses nothing.
func Fill(quoted string, steps Path) string {
	if len(steps) == 0 {
		return quoted
	}
	var b []byte
	for _, s := range steps {
		before, after, _ := strings.Cut(quoted, "[]")
		b = s.appendQuoted(append(b, before...))
		quoted = after
	}
	return string(b) + quoted
}

// Pointer is the JSON pointer: /rule/0/owners/web.
func (p Path) Pointer() string {
	var b strings.Builder
	for _, s := range p {
		token := s.name
		if s.InList() {
			token = strconv.Itoa(s.index)
		}
		b.WriteString("/" + jsonpointer.Escape(token))
	}
	return b.String()
}
