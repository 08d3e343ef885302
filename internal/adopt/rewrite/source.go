package rewrite

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
)

var (
	action      = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	actionsLine = regexp.MustCompile(`(?m)^[ \t]*(\{\{[^{}]*\}\}[ \t]*)+$`)
	apiVersion  = regexp.MustCompile(`/apis?/(.*/)?v\d+$`)
)

// A source is a Go file or a template of one, as the rules so far have left it.
type source struct {
	*gofile.Editor
	name            string
	text            []byte
	fset            *token.FileSet
	generated, crlf bool
	// opaque is set for a template that does not parse. Its File is empty.
	opaque bool
	// used has the qualifiers that the original used, and declared its number of declarations.
	used     map[string]bool
	declared int
}

func open(name string, text []byte, generated bool) (*source, *Problem) {
	s := &source{name: name, generated: generated, crlf: bytes.Contains(text, []byte("\r\n"))}
	if problem := s.parse(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))); problem != nil {
		return nil, problem
	}
	s.used, s.declared = s.qualifiers(), len(s.File.Decls)
	return s, nil
}

func (s *source) isTemplate() bool {
	return path.Ext(s.name) != ".go"
}

func (s *source) parse(text []byte) *Problem {
	code := text
	if s.isTemplate() {
		// Actions become blanks or parts of names, of the same length.
		code = actionsLine.ReplaceAllFunc(code, func(m []byte) []byte { return bytes.Repeat([]byte(" "), len(m)) })
		code = action.ReplaceAllFunc(code, func(m []byte) []byte { return bytes.Repeat([]byte("X"), len(m)) })
	}
	s.fset = token.NewFileSet()
	file, err := parser.ParseFile(s.fset, s.name, code, parser.ParseComments)
	var list scanner.ErrorList
	s.opaque = errors.As(err, &list)
	if s.opaque && !s.isTemplate() {
		return &Problem{s.name, list[0].Pos.Line, list[0].Msg, "correct the syntax"}
	} else if s.opaque {
		file = &ast.File{Name: &ast.Ident{}, FileStart: 1, FileEnd: token.Pos(1 + len(text))}
	}
	s.Editor, s.text = gofile.NewEditor(file, text), text
	return nil
}

// apply runs an edit, and reads its result for the next.
func (s *source) apply(edit func(*source)) (edited bool, problem *Problem) {
	edit(s)
	if !s.Edited() {
		return false, nil
	}
	problem = s.parse(s.Bytes())
	if problem != nil {
		problem.Problem, problem.Fix = "the file does not parse once it is rewritten: "+problem.Problem, "move this file to upjet v2.5 by hand"
	}
	return true, problem
}

// replaceAll is the edit that gives the file another text.
func (s *source) replaceAll(text []byte) {
	if !bytes.Equal(text, s.text) {
		s.Splice(s.File.FileStart, s.File.FileEnd, string(text))
	}
}

// finish returns the text to write, or nil for a file that has nothing left.
func (s *source) finish() []byte {
	if _, problem := s.apply(dropUnusedImports); problem == nil && !s.isTemplate() {
		if len(s.File.Decls) == 0 && s.declared > 0 && s.File.Doc == nil && !bytes.Contains(s.text, []byte("//go:")) {
			return nil
		}
		s.text, _ = format.Source(s.text) // It has just been parsed.
	}
	if s.crlf {
		return bytes.ReplaceAll(s.text, []byte("\n"), []byte("\r\n"))
	}
	return s.text
}

func dropUnusedImports(s *source) {
	used := s.qualifiers()
	s.dropImports(func(spec *ast.ImportSpec) bool { return s.used[localName(spec)] && !used[localName(spec)] })
}

func (s *source) dropImports(drop func(*ast.ImportSpec) bool) {
	for _, d := range s.File.Decls {
		decl, ok := d.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			continue
		}
		dropped := slices.DeleteFunc(slices.Clone(decl.Specs), func(spec ast.Spec) bool { return !drop(spec.(*ast.ImportSpec)) })
		if len(dropped) > 0 && len(dropped) == len(decl.Specs) && !s.isTemplate() {
			s.remove(decl)
			continue
		}
		for _, spec := range dropped {
			s.remove(spec)
		}
	}
}

// localName is the name of an import in the file.
func localName(spec *ast.ImportSpec) string {
	if p := gofile.ImportPath(spec); spec.Name == nil && apiVersion.MatchString(p) {
		return path.Base(p)
	}
	return gofile.ImportName(spec)
}

// each calls f for every node of a type below root.
func each[T ast.Node](root ast.Node, f func(T)) {
	for n := range ast.Preorder(root) {
		if t, ok := n.(T); ok {
			f(t)
		}
	}
}

// qualifier returns the x of x.Y, unless the file declares x.
func qualifier(e ast.Expr) string {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		if x, ok := sel.X.(*ast.Ident); ok && x.Obj == nil {
			return x.Name
		}
	}
	return ""
}

func (s *source) qualifiers() map[string]bool {
	used := map[string]bool{}
	each(s.File, func(sel *ast.SelectorExpr) { used[qualifier(sel)] = true })
	return used
}

// packageOf returns the import path of the x of x.Y, or "".
func (s *source) packageOf(e ast.Expr) string {
	if x := qualifier(e); x != "" {
		for _, spec := range s.File.Imports {
			if localName(spec) == x {
				return gofile.ImportPath(spec)
			}
		}
	}
	return ""
}

// selected returns the Y of x.Y, or of a bare Y.
func selected(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.Ident:
		return e.Name
	}
	return ""
}

// is reports whether e is one of some names of a package.
func (s *source) is(e ast.Expr, pkg string, names ...string) bool {
	return slices.Contains(names, selected(e)) && s.packageOf(e) == pkg
}

func (s *source) callsTo(pkg string, names ...string) (calls []*ast.CallExpr) {
	each(s.File, func(c *ast.CallExpr) {
		if s.is(c.Fun, pkg, names...) {
			calls = append(calls, c)
		}
	})
	return calls
}

func (s *source) importsBelow(prefix string) bool {
	return slices.ContainsFunc(s.File.Imports, func(spec *ast.ImportSpec) bool { return strings.HasPrefix(gofile.ImportPath(spec), prefix) })
}

// addImport imports a package. name may be empty.
func (s *source) addImport(name, pkg string) {
	spec := strings.TrimSpace(name + " " + strconv.Quote(pkg))
	for _, d := range s.File.Decls {
		if decl, ok := d.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && decl.Rparen.IsValid() {
			s.Insert(decl.Rparen, "\t"+spec+"\n")
			return
		}
	}
	s.Insert(s.lineEnd(s.File.Name.End()), "\n\nimport "+spec)
}

func (s *source) line(p token.Pos) int {
	return s.fset.PositionFor(p, false).Line
}

func (s *source) lineStart(p token.Pos) token.Pos {
	return s.File.FileStart + token.Pos(bytes.LastIndexByte(s.text[:p-s.File.FileStart], '\n')+1)
}

func (s *source) lineEnd(p token.Pos) token.Pos {
	line, _, _ := bytes.Cut(s.text[p-s.File.FileStart:], []byte("\n"))
	return p + token.Pos(len(line))
}

// commentStart returns where the comment on the lines right above n starts, or else n.
func (s *source) commentStart(n ast.Node) token.Pos {
	for _, c := range s.File.Comments {
		if s.line(c.End()) == s.line(n.Pos())-1 && strings.TrimSpace(s.Between(s.lineStart(c.Pos()), c.Pos())) == "" {
			return c.Pos()
		}
	}
	return n.Pos()
}

// remove deletes a node and its comma. One that has its lines to itself takes
// them along, and its comments.
func (s *source) remove(n ast.Node) {
	from, to := n.Pos(), n.End()
	rest := s.Between(to, s.lineEnd(to))
	if strings.HasPrefix(rest, ",") {
		to, rest = to+1, rest[1:]
	}
	rest = strings.TrimSpace(rest)
	if (rest == "" || strings.HasPrefix(rest, "//")) && strings.TrimSpace(s.Between(s.lineStart(from), from)) == "" {
		from, to = s.lineStart(s.commentStart(n)), min(s.lineEnd(to)+1, s.File.FileEnd)
	}
	s.Splice(from, to, "")
}
