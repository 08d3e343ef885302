package adopt

import (
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/text/spell"
)

// codeByFile has the text of each declaration, by file and by name. A template has one, with no name.
// Comments, imports and tests are left out, so a fork that is only renamed has no change.
type codeByFile map[string]map[string]string

func readCode(dir string) (codeByFile, error) {
	files, err := tree.ReadAll(dir, func(name string, isDir bool) bool {
		isCode := (path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go")) || path.Ext(name) == ".tmpl"
		return tree.HiddenFromGo(name, isDir) || name == "vendor" || (!isDir && !isCode)
	})
	code := codeByFile{}
	for name, src := range files {
		code[name] = declarations(name, src)
	}
	return code, err
}

func declarations(name string, src []byte) map[string]string {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	file, err := parser.ParseFile(token.NewFileSet(), name, src, parser.SkipObjectResolution)
	if err != nil {
		return map[string]string{"": squeezed(string(src))}
	}
	byName := map[string]string{}
	add := func(name string, n ast.Node) {
		var text strings.Builder
		_ = printer.Fprint(&text, token.NewFileSet(), n) // It has been parsed, and a Builder takes anything.
		byName[name] += squeezed(text.String())
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			add(n.Name.Name, n)
		case *ast.TypeSpec:
			add(n.Name.Name, n)
		case *ast.ValueSpec:
			add(n.Names[0].Name, n)
		default:
			return true
		}
		return false
	})
	return byName
}

// changesIn returns a line for each file that a fork has otherwise.
func (c codeByFile) changesIn(fork codeByFile) (lines []string) {
	for _, file := range sortedKeys(c, fork) {
		was, is := c[file], fork[file]
		byVerb := map[string][]string{}
		for _, name := range sortedKeys(was, is) {
			switch {
			case was[name] == is[name]:
			case was[name] == "":
				byVerb["adds"] = append(byVerb["adds"], name)
			case is[name] == "":
				byVerb["removes"] = append(byVerb["removes"], name)
			default:
				byVerb["changes"] = append(byVerb["changes"], name)
			}
		}
		var parts []string
		for _, verb := range sortedKeys(byVerb) {
			parts = append(parts, verb+" "+strings.Join(spell.Few(byVerb[verb]), ", "))
		}
		if _, isTemplate := is[""]; isTemplate && len(parts) > 0 {
			lines = append(lines, file)
		} else if len(parts) > 0 {
			lines = append(lines, file+": "+strings.TrimSpace(strings.Join(parts, "; ")))
		}
	}
	return lines
}

func sortedKeys[M ~map[string]V, V any](all ...M) (keys []string) {
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
