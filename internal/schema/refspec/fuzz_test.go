package refspec

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func wantRoundTrip(t *testing.T, s Spec) {
	t.Helper()
	marker := s.Encode()
	back, err := Decode(marker)
	if diff := cmp.Diff(s, back, cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", marker, err, diff)
	}
	if body, ok := strings.CutPrefix(marker, prefix); ok && strings.ContainsAny(strings.TrimSuffix(body, suffix), "`*\r\n\x00\ufeff") {
		t.Errorf("%q can end its string or its comment", marker)
	}
}

// A marker is read whole or refused.
func FuzzDecode(f *testing.F) {
	for _, body := range []string{
		`{"attributes":["a","b"],"format":"%s:%s","append":true}`,
		`{"anyOf":[{"type":"p.Team","name":"Team"},{"type":"p.App","extractor":"p.ID()"}],"join":"\u0060"}`,
		`{"colour":1}`,
	} {
		f.Add(body + suffix)
		f.Add(body)
		f.Add("{}" + body + suffix)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		s, err := Decode(prefix + rest)
		if err != nil {
			return
		}
		if body, closed := strings.CutSuffix(rest, suffix); !closed || !json.Valid([]byte(body)) {
			t.Errorf("a part of %q was ignored", rest)
		}
		wantRoundTrip(t, s)
	})
}

func FuzzEncode(f *testing.F) {
	f.Add("tags[a.b]", "`%s`*/\n", "\ufeff😀\x00")
	f.Fuzz(func(t *testing.T, attribute, format, join string) {
		if utf8.ValidString(attribute) && utf8.ValidString(format) && utf8.ValidString(join) {
			source := Source{Attributes: []string{attribute}, Format: &format}
			wantRoundTrip(t, Spec{Source: source, Join: &join, AnyOf: []Choice{{Source: source}}})
		}
	})
}

// A custom extractor is pasted into a resolver, where it must stay one argument.
func FuzzParseExtractor(f *testing.F) {
	seeds := []string{
		"", "Local()", `example.com/p.ARN("a.b", 1)`, upjetResource + `.ExtractParamPath("a",true)`,
		"p.F() + G()", "p.F(); G()", "p.F() // ()", "p.0()",
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := ParseExtractor(text)
		if err != nil || e.Reads != ReadsCustom {
			return
		}
		pasted := "Extractor(" + e.Call + ")"
		if e.Package != "" {
			pasted = "Extractor(p." + e.Call + ")"
		}
		expr, err := parser.ParseExpr(pasted)
		if call, ok := expr.(*ast.CallExpr); err != nil || !ok || len(call.Args) != 1 {
			t.Errorf("%q gives %s: %v", text, pasted, err)
		}
	})
}

// The resolver hands a format to fmt, so the two must read it alike.
func FuzzParseFormat(f *testing.F) {
	for _, seed := range []string{"", "%s:%s", "100%%%s", "%", "%d", "%[2]s", "%é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, format string) {
		parsed, err := ParseFormat(format, "s")
		pieces := parsed.Pieces
		if err != nil {
			return
		}
		args := make([]any, len(pieces)-1)
		for i := range args {
			args[i] = "<>"
		}
		if got, want := strings.Join(pieces, "<>"), fmt.Sprintf(format, args...); got != want {
			t.Errorf("%q gives %q, and in fmt %q", format, got, want)
		}
	})
}
