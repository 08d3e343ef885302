package scaffold

import (
	"bytes"
	"cmp"
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/pkg/errors"
	"golang.org/x/mod/modfile"
	"golang.org/x/tools/txtar"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

// A txtar keeps the go command from taking the templates for source.
//
//go:embed files.txtar
var templates string

// authorsFiles returns the files that are written once. All that they say of the
// project has been checked to be a plain name or path.
func authorsFiles(p *project.Project) (tree.Files, error) {
	if err := p.Diagnostics.Err(); err != nil {
		return nil, err
	}
	scopes := layout.Scopes(p.Cluster, p.Namespaced)
	scope := scopes[len(scopes)-1]
	names := slices.Sorted(maps.Keys(p.Config.Resources))
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(p.Config.All()))
	}
	first := scope.Provider.Resources[names[0]]
	config := "providerconfig.yaml"
	if p.Namespaced != nil {
		config = "clusterproviderconfig.yaml" // A namespaced resource's default.
	}
	var out bytes.Buffer
	err := template.Must(template.New("files").Parse(templates)).Execute(&out, map[string]string{
		"Module": p.Config.Module, "Name": "provider-" + p.Config.Prefix,
		"Resource": first.Name, "Snapshot": strings.TrimPrefix(snapshotFile, "config/"),
		"Config":  scope.Dir(layout.Examples, config),
		"Example": scope.Dir(layout.Examples, layout.GroupDir(scope.Provider, first), strings.ToLower(first.Kind)+".yaml"),
	})
	files := tree.Files{}
	for _, f := range txtar.Parse(out.Bytes()).Files {
		files[f.Name] = f.Data
	}
	return files, err
}

// goMod returns a go.mod that generation and go mod tidy complete.
func (c Config) goMod() ([]byte, error) {
	f := &modfile.File{}
	_ = f.AddModuleStmt(c.Module) // These fail only on a malformed version.
	_ = f.AddTool(gomod.Typedref + "/cmd/typedref")
	if c.Replace == "" {
		if c.Version == "" {
			return nil, errors.New("this typedref was built from a checkout, and has no version that go.mod could require: " +
				"pass --replace with the folder of that checkout")
		}
		// Below 1.17, go would fetch the whole module graph. It raises this to what typedref needs.
		_ = f.AddGoStmt("1.17")
		_ = f.AddRequire(gomod.Typedref, c.Version)
		return f.Format()
	}
	text, _ := os.ReadFile(filepath.Join(c.Replace, "go.mod")) // The next line reports it.
	ours, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil || modfile.ModulePath(text) != gomod.Typedref || ours.Go == nil {
		return nil, errors.Errorf("%s is not a checkout of typedref: give --replace the folder that has its go.mod", c.Replace)
	}
	root, err := filepath.Abs(c.Out)
	_ = f.AddGoStmt(ours.Go.Version)
	_ = f.AddRequire(gomod.Typedref, "v0.0.0")
	_ = f.AddReplace(gomod.Typedref, "", gomod.RelativeTo(root, c.Replace), "")
	formatted, formatErr := f.Format()
	return formatted, cmp.Or(err, formatErr)
}

// OwnConfigurators returns the file in which the author of a new provider has given
// Configure something to do, or "". Only that provider's own generator can run it.
func OwnConfigurators(root string) string {
	entries, _ := os.ReadDir(filepath.Join(root, "config")) // There may be none.
	for _, e := range entries {
		name := filepath.Join(root, "config", e.Name())
		if filepath.Ext(name) != ".go" {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution) // It keeps what it could read.
		if file != nil && slices.ContainsFunc(file.Decls, func(d ast.Decl) bool {
			f, ok := d.(*ast.FuncDecl)
			return ok && f.Name.Name == "Configure" && f.Body != nil && len(f.Body.List) > 0
		}) {
			return name
		}
	}
	return ""
}
