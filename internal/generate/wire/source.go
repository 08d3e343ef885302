package wire

import (
	"go/ast"
	"path"
	"slices"
	"strconv"

	"github.com/typedref/typedref/internal/repo/gofile"
)

const (
	exactPath      = "github.com/typedref/typedref/pkg/exact"
	directPath     = "github.com/typedref/typedref/pkg/direct"
	exactJSONPath  = exactPath + "/exactjson"
	resolvePath    = "github.com/typedref/typedref/pkg/resolve"
	persistPath    = resolvePath + "/persist"
	watchPath      = resolvePath + "/watch"
	managedPath    = "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	controllerPath = "github.com/crossplane/upjet/v2/pkg/controller"
	runtimePath    = "sigs.k8s.io/controller-runtime"
	builderPath    = runtimePath + "/pkg/builder"
	managerPath    = runtimePath + "/pkg/manager"
	jsonPath       = "github.com/crossplane/upjet/v2/pkg/resource/json"
)

// A source is a rendered file, and what the hooks look for in it.
type source struct {
	*gofile.Editor
	// imports maps an import path to its name in the file.
	imports map[string]string
	names   map[string]bool
	calls   []*ast.CallExpr
}

func parse(name string, text []byte) (*source, error) {
	file, err := gofile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	s := &source{Editor: gofile.NewEditor(file, text), imports: map[string]string{}, names: map[string]bool{}}
	for _, spec := range file.Imports {
		p := gofile.ImportPath(spec)
		name := path.Base(p)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name != "_" && name != "." {
			s.imports[p], s.names[name] = name, true
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			s.names[n.Name] = true
		case *ast.CallExpr:
			s.calls = append(s.calls, n)
		}
		return true
	})
	return s, nil
}

// is reports whether e is one of the given names of an imported package.
func (s *source) is(e ast.Expr, pkg string, names ...string) bool {
	sel, ok := e.(*ast.SelectorExpr)
	if !ok || !slices.Contains(names, sel.Sel.Name) {
		return false
	}
	x, ok := sel.X.(*ast.Ident)
	return ok && x.Name == s.imports[pkg]
}

// callsTo returns the calls to the given functions of an imported package.
func (s *source) callsTo(pkg string, names ...string) []*ast.CallExpr {
	var calls []*ast.CallExpr
	for _, c := range s.calls {
		if s.is(c.Fun, pkg, names...) {
			calls = append(calls, c)
		}
	}
	return calls
}

// freeName returns a name like the given one that the file does not use.
func (s *source) freeName(name string) string {
	for s.names[name] {
		name = "tr" + name
	}
	return name
}

// use returns the name of a package in the file, and imports it if need be.
func (s *source) use(pkg string) string {
	if name, ok := s.imports[pkg]; ok {
		return name
	}
	name := s.freeName(path.Base(pkg))
	spec := strconv.Quote(pkg)
	if name != path.Base(pkg) {
		spec = name + " " + spec
	}
	s.imports[pkg], s.names[name] = name, true
	// A hook finds its place through an import, so the first declaration is one.
	if decl := s.File.Decls[0].(*ast.GenDecl); decl.Rparen.IsValid() {
		s.Insert(decl.Specs[len(decl.Specs)-1].End(), "\n"+spec)
	} else {
		s.Insert(decl.End(), "\nimport "+spec)
	}
	return name
}
