package reference

import (
	"go/ast"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/pkg/types"
)

var (
	floatVerb = regexp.MustCompile(`%[-+ #0-9.]*[fg]`)
	word      = regexp.MustCompile(`\w+`)
)

// WithSource gives the Plan the provider's module. It then refuses to make an int64 of a field
// that one of the provider's own extractors takes for a float64.
func WithSource(module fs.FS) Option {
	return Option{func(p *planner) {
		if p.provider != nil {
			p.code = &moduleSource{module, p.provider.ModulePath, token.NewFileSet(), map[string]map[string][]declaration{}}
		}
	}}
}

func (p *planner) checkExtractors(retypes []Retype) {
	integers := map[string][]string{}
	for _, r := range retypes {
		if r.From.Elem == types.Float64 && r.To.Elem == types.Int64 {
			integers[r.Resource] = append(integers[r.Resource], r.Path)
		}
	}
	for _, d := range p.drafts {
		for _, s := range d.sources {
			if p.code != nil && s.custom.Call != "" && s.target != nil && len(integers[s.target.name]) > 0 {
				p.checkExtractor(d, s, integers[s.target.name])
			}
		}
	}
}

func (p *planner) checkExtractor(d *draft, s source, integers []string) {
	code := p.extractorCode(p.resources[d.Resource], s.custom)
	words := wordsOf(code)
	// What is decoded from JSON is a float64 as before.
	decodes := words["getobservation"] || words["getparameters"] || words["unmarshal"]
	if decodes && !words["paveobject"] && !words["tounstructured"] {
		return
	}
	changes := s.target.changes()
	read := slices.IndexFunc(integers, func(field string) bool {
		aliased := changes.Aliased(field)
		return words[spell.Fold(aliased[strings.LastIndex(aliased, ".")+1:])]
	})
	if read < 0 {
		return
	}
	for _, declared := range code {
		if at := needsFloat(declared); at.IsValid() {
			place := p.code.fset.Position(at)
			p.at(d.Resource, d.Path).fail("its extractor %s takes only a float64 at %s:%d, and %s.%s is now an int64: "+
				"accept an int64 there too, or remove the extractor and set the attribute %[5]q on the reference",
				s.custom.Call, place.Filename, place.Line, s.target.name, integers[read])
			return
		}
	}
}

// extractorCode is empty for an extractor of another module.
func (p *planner) extractorCode(referrer *resource, e refspec.Extractor) (code []ast.Node) {
	call, _ := parser.ParseExprFrom(p.code.fset, "the reference", e.Call, parser.SkipObjectResolution) // It has been parsed before.
	if dir, own := p.code.folder(e.Package); own {
		return p.code.reach(dir, call)
	}
	if e.Package == "" {
		for _, scope := range []string{"", "cluster", "namespaced"} {
			code = append(code, p.code.reach(path.Join(layout.APIs, scope, referrer.group, referrer.Version), call)...)
		}
	}
	return code
}

// wordsOf returns the words of the strings, and the names that are selected.
func wordsOf(code []ast.Node) map[string]bool {
	words := map[string]bool{}
	for _, declared := range code {
		for n := range ast.Preorder(declared) {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				words[spell.Fold(n.Sel.Name)] = true
			case *ast.BasicLit:
				for _, w := range word.FindAllString(n.Value, -1) {
					words[spell.Fold(w)] = true
				}
			}
		}
	}
	return words
}

// needsFloat returns where a function asserts a float64 or prints one, unless it has a way for an int64 too.
func needsFloat(function ast.Node) (at token.Pos) {
	var asserted, printed []string
	take := func(t ast.Expr) (isInteger bool) {
		name := strings.TrimPrefix(gotypes.ExprString(t), "*")
		if name == "float64" && !at.IsValid() {
			at = t.Pos()
		}
		return name == "int64"
	}
	for n := range ast.Preorder(function) {
		switch n := n.(type) {
		case *ast.TypeAssertExpr:
			asserted = append(asserted, gotypes.ExprString(n.X))
			if n.Type != nil && take(n.Type) {
				return token.NoPos
			}
		case *ast.CaseClause:
			if slices.ContainsFunc(n.List, take) || (n.List == nil && len(returnedAsText(n)) > 0) {
				return token.NoPos
			}
		case *ast.CallExpr:
			if format := printFormat(n); floatVerb.MatchString(format) && !at.IsValid() {
				at = n.Pos()
			}
		case *ast.ReturnStmt:
			printed = append(printed, returnedAsText(n)...)
		}
	}
	if slices.ContainsFunc(printed, func(name string) bool { return slices.Contains(asserted, name) }) {
		return token.NoPos
	}
	return at
}

// printFormat returns the format of a call of fmt.Sprintf, and "%v" for fmt.Sprint.
func printFormat(c *ast.CallExpr) string {
	switch name := gotypes.ExprString(c.Fun); {
	case name == "fmt.Sprint" && len(c.Args) == 1:
		return "%v"
	case name == "fmt.Sprintf" && len(c.Args) > 1:
		return strings.Trim(gotypes.ExprString(c.Args[0]), "\"`")
	}
	return ""
}

// returnedAsText finds the variables that are printed, whatever their type, and returned.
func returnedAsText(root ast.Node) (names []string) {
	for n := range ast.Preorder(root) {
		statement, ok := n.(*ast.ReturnStmt)
		if !ok || len(statement.Results) == 0 {
			continue
		}
		if c, ok := statement.Results[0].(*ast.CallExpr); ok && printFormat(c) == "%v" {
			if id, ok := c.Args[len(c.Args)-1].(*ast.Ident); ok {
				names = append(names, id.Name)
			}
		}
	}
	return names
}
