package wire

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/typedref/typedref/internal/repo/gofile"
)

// A guard is the variable that one function's connectors are to be given.
type guard struct {
	name string
	in   *ast.FuncDecl
	from token.Pos
}

func (g guard) reaches(n ast.Node) bool {
	return g.in != nil && gofile.Within(g.in, n) && n.Pos() > g.from
}

// wireGuard declares a guard, replaces the manager by the guard's, and makes it a source.
func (s *source) wireGuard() (g guard, wired bool) {
	if len(s.callsTo(exactPath, "NewGuard")) > 0 {
		return guard{}, true
	}
	setups := s.setups()
	if len(setups) != 1 {
		return guard{}, false
	}
	reconciler := setups[0].reconciler
	g = guard{name: s.freeName("guard")}
	g.in, g.from = s.managerPlace(reconciler)
	connectors := s.connectors()
	if len(connectors) == 0 || slices.ContainsFunc(connectors, func(n ast.Node) bool { return !g.reaches(n) }) {
		return guard{}, false
	}

	s.Insert(g.from, fmt.Sprintf("\n%s := %s.NewGuard(%s)\n%s = %[1]s.Manager();",
		g.name, s.use(exactPath), s.managerAndKind(reconciler), s.Text(reconciler.Args[0])))
	s.addSource(setups[0], g.name)
	for _, n := range connectors {
		if byHand, ok := n.(*ast.CompositeLit); ok {
			s.Insert(byHand.Lbrace+1, "Guard: "+g.name+", ")
		}
	}
	return g, true
}

// connectors returns the calls of upjet's constructors, and the literals of exact.Hooks.
func (s *source) connectors() (found []ast.Node) {
	for _, c := range s.constructors() {
		found = append(found, c)
	}
	ast.Inspect(s.File, func(n ast.Node) bool {
		if literal, ok := n.(*ast.CompositeLit); ok && s.is(literal.Type, exactPath, "Hooks") {
			found = append(found, literal)
		}
		return true
	})
	return found
}

// managerPlace returns the first place where a reconciler's manager can be replaced with its
// kind in scope. The function is nil unless the manager is one of its parameters.
func (s *source) managerPlace(reconciler *ast.CallExpr) (*ast.FuncDecl, token.Pos) {
	isManager := func(p *ast.Field) bool {
		return slices.ContainsFunc(p.Names, func(n *ast.Ident) bool { return n.Name == s.Text(reconciler.Args[0]) }) &&
			(s.is(p.Type, runtimePath, "Manager") || s.is(p.Type, managerPath, "Manager"))
	}
	f, ok := s.declOf(reconciler).(*ast.FuncDecl)
	if !ok || !slices.ContainsFunc(f.Type.Params.List, isManager) {
		return nil, token.NoPos
	}

	inKind := map[string]bool{}
	for n := range ast.Preorder(reconciler.Args[1]) {
		if name, ok := n.(*ast.Ident); ok {
			inKind[name.Name] = true
		}
	}
	place := f.Body.Lbrace + 1
	for _, statement := range f.Body.List {
		if !slices.ContainsFunc(declared(statement), func(n *ast.Ident) bool { return inKind[n.Name] && n.Pos() < reconciler.Pos() }) {
			continue
		}
		place = statement.End()
		if place > reconciler.Pos() {
			return nil, token.NoPos
		}
	}
	return f, place
}

// declared returns the variables that a statement declares or assigns, at any depth.
func declared(statement ast.Stmt) (names []*ast.Ident) {
	for n := range ast.Preorder(statement) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.ValueSpec:
			names = append(names, n.Names...)
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		}
		for _, target := range targets {
			if name, ok := target.(*ast.Ident); ok {
				names = append(names, name)
			}
		}
	}
	return names
}
