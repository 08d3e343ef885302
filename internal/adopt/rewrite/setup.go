package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"path"
	"regexp"
	"strings"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

const (
	gatedFunc = `
// SetupGated is Setup: this controller does not wait for its CRD.
func SetupGated(mgr %s, o %s) error {
	return Setup(mgr, o)
}
`
	webhookFunc = `
// SetupWebhookWithManager has nothing to register beyond what Setup does.
func SetupWebhookWithManager(%s) error {
	return nil
}
`
)

var (
	setupFile      = regexp.MustCompile(`^zz_.*setup\.go$`)
	setupName      = regexp.MustCompile(`^Setup(?:Gated)?(_.*|\{\{.*)?$`)
	setupSignature = regexp.MustCompile(`(?m)^func Setup\(\w+ ([\w.]+), \w+ ([\w.]+)\) error`)
)

// basePackages returns the folders that the generated setup files import.
func basePackages(modulePath string, files tree.Files) map[string]bool {
	dirs := map[string]bool{}
	for name, src := range files {
		if !strings.HasPrefix(name, layout.Controllers+"/") || !setupFile.MatchString(path.Base(name)) {
			continue
		}
		if file, err := gofile.Parse(name, src); err == nil { // It is about to be replaced.
			for _, spec := range file.Imports {
				dirs[strings.TrimPrefix(gofile.ImportPath(spec), modulePath+"/")] = true
			}
		}
	}
	return dirs
}

// completeSetup gives a hand-written controller, or a controller template, the
// functions that upjet has come to expect beside Setup.
func completeSetup(sources []*source, isBase bool) func(*source) {
	return func(s *source) {
		signature := setupSignature.FindSubmatch(s.text)
		if isController := s.isTemplate() && bytes.Contains(s.text, []byte(".CRD.Kind")); signature == nil || (!isBase && !isController) {
			return
		}
		lacks := func(name string) bool {
			for _, other := range sources {
				if (other == s || !s.isTemplate()) && bytes.Contains(other.text, []byte("\nfunc "+name+"(")) {
					return false
				}
			}
			return true
		}
		if lacks("SetupGated") {
			s.Insert(s.File.FileEnd, "\n"+fmt.Sprintf(gatedFunc, signature[1], signature[2]))
		}
		if lacks("SetupWebhookWithManager") {
			s.Insert(s.File.FileEnd, "\n"+fmt.Sprintf(webhookFunc, signature[1]))
		}
	}
}

// setupCalls finds the calls to the generated Setup and SetupGated, of any group.
func (s *source) setupCalls(root ast.Node) (calls []*ast.CallExpr) {
	each(root, func(c *ast.CallExpr) {
		pkg := s.packageOf(c.Fun)
		inScope := strings.HasSuffix(pkg, layout.Controllers) ||
			strings.HasSuffix(path.Dir(pkg), layout.Controllers) && (path.Base(pkg) == "cluster" || path.Base(pkg) == "namespaced")
		if inScope && len(c.Args) == 2 && setupName.MatchString(s.Text(c.Fun.(*ast.SelectorExpr).Sel)) {
			calls = append(calls, c)
		}
	})
	return calls
}

// serveWebhooks acts on Options.StartWebhooks, which controllers used to read.
// Without it a main still compiles, and no object could be converted.
func serveWebhooks(s *source) {
	if !bytes.Contains(s.text, []byte("StartWebhooks")) || bytes.Contains(s.text, []byte(".SetupWebhookWithManager")) {
		return
	}
	each(s.File, func(f *ast.FuncDecl) {
		if f.Body == nil {
			return
		}
		served := map[string]bool{}
		for _, statement := range f.Body.List {
			for _, c := range s.setupCalls(statement) {
				group := setupName.FindStringSubmatch(s.Text(c.Fun.(*ast.SelectorExpr).Sel))[1]
				call := fmt.Sprintf("%s.SetupWebhookWithManager%s(%s)", qualifier(c.Fun), group, s.Text(c.Args[0]))
				if !served[call] {
					served[call] = true
					s.Insert(s.commentStart(statement),
						fmt.Sprintf("if %s.StartWebhooks {\n\t\t%s\n\t}\n\t", s.Text(c.Args[1]), s.checked(call, statement, c)))
				}
			}
		}
	})
}

// checked handles the error of a call as the code handles that of Setup.
func (s *source) checked(call string, around ast.Stmt, setup *ast.CallExpr) string {
	text := fmt.Sprintf("if err := %s; err != nil {\n\t\t\tpanic(err)\n\t\t}", call)
	each(around, func(statement *ast.ExprStmt) {
		if c, ok := statement.X.(*ast.CallExpr); ok && len(c.Args) == 2 && c.Args[0] == setup && selected(c.Fun) == "FatalIfError" {
			text = fmt.Sprintf("%s(%s, %q)", s.Text(c.Fun), call, "Cannot setup conversion webhooks")
		}
	})
	each(around, func(check *ast.IfStmt) {
		if check.Init != nil && gofile.Within(check.Init, setup) && check.Else == nil {
			text = s.Between(check.Pos(), setup.Pos()) + call + s.Between(setup.End(), check.End())
		}
	})
	return text
}
