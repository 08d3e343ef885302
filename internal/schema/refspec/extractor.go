package refspec

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/pkg/errors"
	"golang.org/x/mod/module"
)

const (
	upjetResource       = "github.com/crossplane/upjet/v2/pkg/resource"
	crossplaneReference = "github.com/crossplane/crossplane-runtime/v2/pkg/reference"
)

// Reading says what an extractor reads from its target.
type Reading int

// Upjet's and Crossplane's own extractors are understood, and so work on
// numbers and bools. Any other is called as it is.
const (
	ReadsExternalName Reading = iota
	ReadsStatus
	ReadsSpec
	ReadsCustom
	// ReadsKey is no extractor's, but a ConfigMap's.
	ReadsKey
)

// Extractor is a parsed config.Reference.Extractor.
type Extractor struct {
	Reads Reading
	// Attribute is the path that ReadsStatus and ReadsSpec read.
	Attribute string
	// Package is the import path of Call, empty for the referrer's package.
	Package, Call string
}

// ParseExtractor reads a call such as example.com/p/common.ARN("x").
func ParseExtractor(text string) (Extractor, error) {
	if text == "" {
		return Extractor{}, nil
	}
	malformed := errors.Errorf("the extractor %q is not a one-line call: write it as example.com/pkg.Func(args)", text)
	head, _, _ := strings.Cut(text, "(")
	dot := strings.LastIndex(head, ".")
	e := Extractor{Reads: ReadsCustom, Package: head[:max(dot, 0)], Call: strings.TrimSpace(text[dot+1:])}
	expr, err := parser.ParseExpr(e.Call)
	call, ok := expr.(*ast.CallExpr)
	// The call is pasted into a resolver, so nothing may follow it, even a comment.
	if err != nil || !ok || strings.ContainsAny(text, "\r\n") || int(call.End()-call.Pos()) != len(e.Call) {
		return Extractor{}, malformed
	}
	if e.Package != "" && (module.CheckImportPath(e.Package) != nil || !startsWithName(e.Call)) {
		return Extractor{}, malformed
	}
	switch head {
	case crossplaneReference + ".ExternalName":
		return Extractor{}, nil
	case upjetResource + ".ExtractResourceID":
		return Extractor{Reads: ReadsStatus, Attribute: "id"}, nil
	case upjetResource + ".ExtractParamPath":
		if known, ok := paramPath(call.Args); ok {
			return known, nil
		}
	}
	return e, nil
}

func startsWithName(call string) bool {
	name, _, _ := strings.Cut(call, "(")
	name, _, _ = strings.Cut(name, "[") // Type arguments.
	return token.IsIdentifier(strings.TrimSpace(name))
}

// paramPath understands ExtractParamPath when its arguments are literals.
func paramPath(args []ast.Expr) (Extractor, bool) {
	if len(args) != 2 {
		return Extractor{}, false
	}
	lit, isLit := args[0].(*ast.BasicLit)
	flag, isIdent := args[1].(*ast.Ident)
	if !isLit || !isIdent || lit.Kind != token.STRING {
		return Extractor{}, false
	}
	path, err := strconv.Unquote(lit.Value)
	reads, known := map[string]Reading{"true": ReadsStatus, "false": ReadsSpec}[flag.Name]
	return Extractor{Reads: reads, Attribute: path}, known && err == nil
}
