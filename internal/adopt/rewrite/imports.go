package rewrite

import (
	"go/ast"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/typedref/typedref/internal/repo/gofile"
)

const (
	runtimeV1    = "github.com/crossplane/crossplane-runtime"
	runtimeV2    = runtimeV1 + "/v2"
	upjetV1      = "github.com/crossplane/upjet"
	upjetV2      = upjetV1 + "/v2"
	corePath     = "github.com/crossplane/crossplane/apis/v2/core/v2"
	pipelinePath = "github.com/typedref/typedref/pkg/pipeline"
	ctrlPath     = "sigs.k8s.io/controller-runtime"
)

var (
	commonPath = regexp.MustCompile(`github\.com/crossplane/crossplane-runtime(/v2)?/apis/common(/v[12])?\b`)
	// The first group keeps a link to the source from matching.
	v1Path = regexp.MustCompile(`(^|[^/\w])(github\.com/crossplane/(?:crossplane-runtime|upjet))/(pkg|apis|cmd)/`)
)

// movePaths moves the import paths in a text.
func movePaths(text string) string {
	if !strings.Contains(text, "github.com/crossplane/") {
		return text
	}
	return v1Path.ReplaceAllString(commonPath.ReplaceAllString(text, corePath), "$1$2/v2/$3/")
}

// coreName returns today's name for one of the old common packages'.
func coreName(old string) string {
	switch {
	case old == "ResourceSpec":
		return "ClusterManagedResourceSpec"
	case old == "ResourceStatus":
		return "ManagedResourceStatus"
	case strings.HasPrefix(old, "ResourceCredentialsSecret"):
		return strings.TrimPrefix(old, "Resource")
	}
	return old
}

func (s *source) isCommon(e ast.Expr, names ...string) bool {
	return slices.Contains(names, selected(e)) && commonPath.MatchString(s.packageOf(e))
}

// moveImports also makes one import of the three common packages.
func moveImports(s *source) {
	var common []*ast.ImportSpec
	for _, spec := range s.File.Imports {
		switch p := gofile.ImportPath(spec); {
		case commonPath.MatchString(p):
			common = append(common, spec)
		case movePaths(p) != p:
			s.Replace(spec.Path, strconv.Quote(movePaths(p)))
		}
	}
	if len(common) == 0 {
		return
	}
	name := s.coreAlias(common)
	s.used[name] = true
	s.Replace(common[0], name+" "+strconv.Quote(corePath))
	for _, spec := range common[1:] {
		s.remove(spec)
	}
	needsFieldpath := false
	each(s.File, func(sel *ast.SelectorExpr) {
		if s.isCommon(sel, "MergeOptions") {
			s.Replace(sel.X, "fieldpath")
			needsFieldpath = true
		} else if s.isCommon(sel, sel.Sel.Name) {
			s.Replace(sel, name+"."+coreName(sel.Sel.Name))
		}
	})
	if needsFieldpath && !s.used["fieldpath"] {
		s.addImport("", runtimeV2+"/pkg/fieldpath")
	}
}

// coreAlias is the usual name if that is free. A generated file keeps its own,
// so that few of its lines change.
func (s *source) coreAlias(common []*ast.ImportSpec) string {
	const usual = "xpv2"
	ours, taken := slices.ContainsFunc(common, func(spec *ast.ImportSpec) bool { return localName(spec) == usual }), false
	each(s.File, func(id *ast.Ident) { taken = taken || id.Name == usual })
	if own := localName(common[0]); s.generated || own == "_" || own == "." || (taken && !ours) {
		return own
	}
	return usual
}

// moveMentions moves the paths in extractors, in markers and in go:generate lines.
func moveMentions(s *source) {
	move := func(n ast.Node) {
		if moved := movePaths(s.Text(n)); moved != s.Text(n) {
			s.Replace(n, moved)
		}
	}
	if s.opaque {
		s.replaceAll([]byte(movePaths(string(s.text))))
	}
	each(s.File, func(lit *ast.BasicLit) { move(lit) })
	for _, group := range s.File.Comments {
		for _, c := range group.List {
			if strings.HasPrefix(c.Text, directivePrefix) || strings.Contains(c.Text, "+crossplane:") {
				move(c)
			}
		}
	}
}

// renameEmbedded renames the fields that are named after the two renamed
// structs. A Terraform attribute can have such a name too, so it goes by owner.
func renameEmbedded(sources []*source) func(*source) {
	renamed := []string{"ResourceSpec", "ResourceStatus"}
	embeds := map[string]string{}
	for _, s := range sources {
		each(s.File, func(t *ast.TypeSpec) {
			each(t, func(f *ast.Field) {
				if f.Names == nil && s.isCommon(f.Type, renamed...) {
					embeds[t.Name.Name] = selected(f.Type)
				}
			})
		})
	}
	return func(s *source) {
		each(s.File, func(kv *ast.KeyValueExpr) {
			if lit, ok := kv.Value.(*ast.CompositeLit); ok && s.isCommon(lit.Type, renamed...) && selected(kv.Key) == selected(lit.Type) {
				s.Replace(kv.Key, coreName(selected(kv.Key)))
			}
		})
		each(s.File, func(sel *ast.SelectorExpr) {
			_, isField := sel.X.(*ast.SelectorExpr)
			name := sel.Sel.Name
			if slices.Contains(renamed, name) && ((isField && name == "Resource"+selected(sel.X)) || embeds[declaredType(sel.X)] == name) {
				s.Replace(sel.Sel, coreName(name))
			}
		})
	}
}

// parameterType returns the type of a parameter or a receiver, or nil.
func parameterType(e ast.Expr) ast.Expr {
	if id, ok := e.(*ast.Ident); ok && id.Obj != nil {
		if f, ok := id.Obj.Decl.(*ast.Field); ok {
			return f.Type
		}
	}
	return nil
}

// declaredType returns the T of a parameter or a receiver of type T or *T.
func declaredType(e ast.Expr) string {
	return typeName(parameterType(e))
}

func typeName(t ast.Expr) string {
	if star, ok := t.(*ast.StarExpr); ok {
		t = star.X
	}
	return selected(t)
}

// moveWebhookBuilder follows controller-runtime v0.23, which dropped For.
func moveWebhookBuilder(s *source) {
	each(s.File, func(c *ast.CallExpr) {
		method, ok := c.Fun.(*ast.SelectorExpr)
		if !ok || method.Sel.Name != "For" || len(c.Args) != 1 {
			return
		}
		if first, ok := method.X.(*ast.CallExpr); ok && len(first.Args) == 1 && s.is(first.Fun, ctrlPath, "NewWebhookManagedBy") {
			s.Splice(first.Args[0].End(), c.Args[0].Pos(), ", ")
		}
	})
}

// goneImports finds the packages that have no successor.
func (s *source) goneImports() (problems []Problem) {
	for _, spec := range s.File.Imports {
		p := gofile.ImportPath(spec)
		for gone, fix := range map[string]string{
			runtimeV2 + "/pkg/connection": storesFix,
			upjetV2 + "/pkg/migration": "upjet v2 has no migration framework: " +
				"delete the code, or move it to a module of its own that stays on upjet v1",
		} {
			if strings.HasPrefix(p+"/", gone+"/") && (s.qualifiers()[localName(spec)] || !s.used[localName(spec)]) {
				problems = append(problems, Problem{s.name, s.line(spec.Pos()), "there is no package " + p, fix})
			}
		}
	}
	return problems
}
