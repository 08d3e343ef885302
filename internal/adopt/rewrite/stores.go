package rewrite

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/repo/gofile"
)

const storesFix = "Crossplane v2 has no external secret stores: delete this code"

var (
	storesFlag   = regexp.MustCompile(`(?i)secret_?stores?|\bess`)
	storesOption = regexp.MustCompile(`^(SecretStoreConfigGVK|ESSOptions)$`)
	// goneMethod has those of angryjet's methods whose fields left crossplane-runtime.
	goneMethod = regexp.MustCompile(`^[GS]et(PublishConnectionDetailsTo|ProviderReference|ManagementPolicy)$`)
)

// removeStores removes the kind that embeds SecretStoreConfig, with all that its
// package names after it, and the options that point upjet at it.
func removeStores(sources []*source) func(*source) {
	kind := ""
	for _, s := range sources {
		each(s.File, func(t *ast.TypeSpec) {
			each(t, func(f *ast.Field) {
				if f.Names == nil && s.isCommon(f.Type, "SecretStoreConfig") {
					kind = strings.TrimSuffix(t.Name.Name, "Spec")
				}
			})
		})
	}
	gone := func(name string) bool { return kind != "" && strings.HasPrefix(name, kind) }
	return func(s *source) {
		s.removeDeclarations(gone)
		if s.importsBelow(upjetV1 + "/pkg/") {
			s.blankUnused(s.removeStoreOptions())
		}
	}
}

func (s *source) removeDeclarations(gone func(string) bool) {
	from := s.File.Name.End()
	for _, d := range s.File.Decls {
		parts, all := goneParts(d, gone)
		if f, ok := d.(*ast.FuncDecl); ok && f.Recv.NumFields() == 1 {
			all = gone(typeName(f.Recv.List[0].Type)) || (goneMethod.MatchString(f.Name.Name) && s.importsBelow(runtimeV1+"/apis/"))
		}
		if all {
			// A kind's markers stand apart from it, so all since the last declaration goes.
			s.Splice(s.lineEnd(from), d.End(), "")
		} else {
			for _, part := range parts {
				s.remove(part)
			}
		}
		from = d.End()
	}
}

// goneParts returns the specs of a declaration that go, or in an init function
// the registrations, and whether that is all there is.
func goneParts(d ast.Decl, gone func(string) bool) (parts []ast.Node, all bool) {
	switch d := d.(type) {
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			t, isType := spec.(*ast.TypeSpec)
			v, isValue := spec.(*ast.ValueSpec)
			if (isType && gone(t.Name.Name)) || (isValue && gone(v.Names[0].Name)) {
				parts = append(parts, spec)
			}
		}
		return parts, len(parts) > 0 && len(parts) == len(d.Specs)
	case *ast.FuncDecl:
		if d.Name.Name != "init" || d.Body == nil {
			return nil, false
		}
		statements := 0
		for _, statement := range d.Body.List {
			each(statement, func(c *ast.CallExpr) {
				args := slices.DeleteFunc(slices.Clone(c.Args), func(arg ast.Expr) bool { return !gone(addressed(arg)) })
				if len(args) > 0 && len(args) == len(c.Args) {
					parts, statements = append(parts, statement), statements+1
					return
				}
				for _, arg := range args {
					parts = append(parts, arg)
				}
			})
		}
		return parts, statements > 0 && statements == len(d.Body.List)
	}
	return nil, false
}

// addressed returns the T of &T{}.
func addressed(e ast.Expr) string {
	if address, ok := e.(*ast.UnaryExpr); ok {
		if lit, ok := address.X.(*ast.CompositeLit); ok {
			return selected(lit.Type)
		}
	}
	return ""
}

// removeStoreOptions returns what it has removed.
func (s *source) removeStoreOptions() (removed []ast.Node) {
	ast.Inspect(s.File, func(n ast.Node) bool {
		goes := false
		switch n := n.(type) {
		case *ast.IfStmt:
			if n.Else == nil && storesFlag.MatchString(s.Text(n.Cond)) {
				each(n.Body, func(id *ast.Ident) { goes = goes || storesOption.MatchString(id.Name) })
			}
		case *ast.AssignStmt:
			goes = len(n.Lhs) == 1 && storesOption.MatchString(selected(n.Lhs[0]))
		case *ast.KeyValueExpr:
			goes = storesOption.MatchString(selected(n.Key))
		}
		if goes {
			s.remove(n)
			removed = append(removed, n)
		}
		return !goes
	})
	return removed
}

// blankUnused blanks the variables that only removed code used. Their values
// stay, so a deployment that still passes such a flag starts as before.
func (s *source) blankUnused(removed []ast.Node) {
	inRemoved := func(n ast.Node) bool {
		return slices.ContainsFunc(removed, func(r ast.Node) bool { return gofile.Within(r, n) })
	}
	lost, kept := map[token.Pos]bool{}, map[token.Pos]bool{}
	each(s.File, func(id *ast.Ident) {
		if id.Obj != nil && id.Obj.Kind == ast.Var && id.Obj.Pos() != id.Pos() {
			lost[id.Obj.Pos()], kept[id.Obj.Pos()] = true, kept[id.Obj.Pos()] || !inRemoved(id)
		}
	})
	unused := func(id *ast.Ident) bool { return lost[id.Pos()] && !kept[id.Pos()] && !inRemoved(id) }
	each(s.File, func(body *ast.BlockStmt) {
		for _, statement := range body.List {
			switch statement := statement.(type) {
			case *ast.DeclStmt:
				each(statement, func(id *ast.Ident) {
					if unused(id) {
						s.Replace(id, "_")
					}
				})
			case *ast.AssignStmt:
				if id, ok := statement.Lhs[0].(*ast.Ident); ok && len(statement.Lhs) == 1 && unused(id) {
					s.Splice(id.Pos(), statement.Rhs[0].Pos(), "_ = ")
				}
			}
		}
	})
}
