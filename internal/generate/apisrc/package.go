// Package apisrc reads an API package's Go source: its kinds, their methods and
// their reference markers.
//
// Methods and resolvers are written from the source, not from the provider's
// configuration, since older versions and hand-written kinds exist nowhere
// else. Syntax is enough, so no dependency is type-checked.
package apisrc

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/tree"
)

// Package is one folder's source.
type Package struct {
	Dir, Name string
	// Group and Version come from the package's markers. Group may be empty.
	Group, Version string

	fset     *token.FileSet
	declared map[string]token.Pos
	types    map[string]*typeDecl
	// methods maps Type.Method to the base name of the file that has it.
	methods map[string]string
	files   []*ast.File
}

type typeDecl struct {
	name string
	expr ast.Expr
	file *ast.File
	// skipped is set by the marker +crossplane:generate:methods=false.
	skipped bool
}

// Parse reads a folder's files, keyed by base name.
func Parse(dir string, files tree.Files) (*Package, error) {
	p := &Package{
		Dir: dir, fset: token.NewFileSet(), declared: map[string]token.Pos{}, types: map[string]*typeDecl{}, methods: map[string]string{},
	}
	for _, base := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(p.fset, path.Join(dir, base), files[base], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, errors.Wrap(err, "cannot read the provider's Go source; fix it and generate again")
		}
		p.readPackageMarkers(file)
		p.files = append(p.files, file)
		for _, decl := range file.Decls {
			if err := p.add(base, file, decl); err != nil {
				return nil, err
			}
		}
	}
	if p.Version == "" {
		p.Version = p.Name
	}
	return p, nil
}

func (p *Package) readPackageMarkers(file *ast.File) {
	p.Name = file.Name.Name
	for _, c := range file.Comments {
		if len(file.Decls) > 0 && c.Pos() > file.Decls[0].Pos() {
			break
		}
		if group, ok := marker(c, "groupName"); ok {
			p.Group = strings.Trim(group, `"`)
		}
		if version, ok := marker(c, "versionName"); ok {
			p.Version = strings.Trim(version, `"`)
		}
	}
}

func (p *Package) add(base string, file *ast.File, decl ast.Decl) error {
	var names []*ast.Ident
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Recv != nil && len(d.Recv.List) == 1 {
			p.methods[typeName(d.Recv.List[0].Type)+"."+d.Name.Name] = base
		} else if d.Name.Name != "init" {
			names = append(names, d.Name)
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.ValueSpec:
				names = append(names, s.Names...)
			case *ast.TypeSpec:
				names = append(names, s.Name)
				p.types[s.Name.Name] = &typeDecl{name: s.Name.Name, expr: s.Type, file: file, skipped: p.isSkipped(file, s)}
			}
		}
	}
	for _, n := range names {
		if first, ok := p.declared[n.Name]; ok && n.Name != "_" {
			return errors.Errorf("%s is declared in both %s and %s: rename one, or change a kind or a shortGroup",
				n.Name, p.fset.Position(first).Filename, path.Join(p.Dir, base))
		}
		p.declared[n.Name] = n.Pos()
	}
	return nil
}

// isSkipped looks where angryjet does: in a type's comment, and in the block
// of markers one blank line above that.
func (p *Package) isSkipped(file *ast.File, spec *ast.TypeSpec) bool {
	i, _ := slices.BinarySearchFunc(file.Comments, spec.Pos(), func(c *ast.CommentGroup, pos token.Pos) int { return int(c.Pos() - pos) })
	line := p.fset.Position(spec.Pos()).Line
	for _, c := range slices.Backward(file.Comments[max(0, i-2):i]) {
		if p.fset.Position(c.End()).Line < line-2 {
			break
		}
		if value, _ := marker(c, "crossplane:generate:methods"); value == "false" {
			return true
		}
		line = p.fset.Position(c.Pos()).Line
	}
	return false
}

// Declared returns the package-level names, in order.
func (p *Package) Declared() []string {
	return slices.Sorted(maps.Keys(p.declared))
}

// Declares reports whether a package-level name is taken.
func (p *Package) Declares(name string) bool {
	_, ok := p.declared[name]
	return ok
}

// MethodFile returns the base name of the file that has a method, or "".
func (p *Package) MethodFile(typeName, method string) string {
	return p.methods[typeName+"."+method]
}

// marker returns the value of the line +name=value.
func marker(comment *ast.CommentGroup, name string) (value string, found bool) {
	if comment == nil {
		return "", false
	}
	for _, c := range comment.List {
		if !strings.Contains(c.Text, name) {
			continue
		}
		for line := range strings.Lines(c.Text[len("//"):]) {
			if key, value, _ := strings.Cut(strings.TrimSpace(line), "="); key == "+"+name {
				return value, true
			}
		}
	}
	return "", false
}

// typeName returns T for T, *T and pkg.T.
func typeName(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.StarExpr:
		return typeName(e.X)
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// imports reports whether a file imports a package under a name.
func imports(file *ast.File, name, importPath string) bool {
	return slices.ContainsFunc(file.Imports, func(s *ast.ImportSpec) bool {
		// API packages are named after their version.
		return gofile.ImportPath(s) == importPath && (gofile.ImportName(s) == name || (s.Name == nil && path.Base(importPath) == name))
	})
}

// Calls reports whether the package uses a name of an import whose path ends in base.
func (p *Package) Calls(base, name string) (found bool) {
	for _, file := range p.files {
		if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return path.Base(gofile.ImportPath(spec)) == base }) {
			ast.Inspect(file, func(n ast.Node) bool {
				sel, ok := n.(*ast.SelectorExpr)
				found = found || (ok && sel.Sel.Name == name)
				return !found
			})
		}
	}
	return found
}
