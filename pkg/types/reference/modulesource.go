package reference

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// A moduleSource follows names through the provider's Go source, by syntax alone:
// the module need not compile until it has been generated.
type moduleSource struct {
	files  fs.FS
	module string
	fset   *token.FileSet
	// packages is by folder, and then by name. Methods share their name.
	packages map[string]map[string][]declaration
}

// A declaration is a function, a method, a variable or a constant.
type declaration struct {
	ast.Node
	dir  string
	file *ast.File
}

// declared reads a folder once. The compiler reports what cannot be read.
func (m *moduleSource) declared(dir string) map[string][]declaration {
	if byName, ok := m.packages[dir]; ok {
		return byName
	}
	byName := map[string][]declaration{}
	m.packages[dir] = byName
	entries, _ := fs.ReadDir(m.files, dir)
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(e.Name(), "zz_") {
			continue
		}
		src, _ := fs.ReadFile(m.files, name)
		file, _ := parser.ParseFile(m.fset, name, src, parser.SkipObjectResolution)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				byName[n.Name.Name] = append(byName[n.Name.Name], declaration{n, dir, file})
				return false
			case *ast.ValueSpec:
				for _, id := range n.Names {
					byName[id.Name] = append(byName[id.Name], declaration{n, dir, file})
				}
				return false
			}
			return true
		})
	}
	return byName
}

// folder returns that of one of the module's own packages.
func (m *moduleSource) folder(importPath string) (dir string, own bool) {
	dir, own = strings.CutPrefix(importPath+"/", m.module+"/")
	return path.Clean(dir), own
}

// reach returns an expression in a folder's package, and all of the module that it names, step by step.
func (m *moduleSource) reach(dir string, start ast.Expr) []ast.Node {
	var reached []ast.Node
	seen := map[ast.Node]bool{}
	for queue := []declaration{{start, dir, &ast.File{}}}; len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !seen[d.Node] {
			seen[d.Node] = true
			reached, queue = append(reached, d.Node), append(queue, m.named(d)...)
		}
	}
	return reached
}

func (m *moduleSource) named(d declaration) (named []declaration) {
	imported := map[string]string{}
	for _, spec := range d.file.Imports {
		// Package gofile would bring goimports into each program that plans.
		switch dir, own := m.folder(strings.Trim(spec.Path.Value, `"`)); {
		case own && spec.Name != nil:
			imported[spec.Name.Name] = dir
		case own:
			imported[path.Base(dir)] = dir
		}
	}
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.Ident:
			named = append(named, m.declared(d.dir)[n.Name]...)
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && imported[x.Name] != "" {
				named = append(named, m.declared(imported[x.Name])[n.Sel.Name]...)
			}
		}
	}
	return named
}
