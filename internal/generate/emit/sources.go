package emit

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/iancoleman/strcase"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/refspec"
)

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// A namedSource is a package-level variable that holds a *resolve.Source.
type namedSource struct {
	Name, Expr string
}

// A sourceTable gives each distinct source of a package one variable.
type sourceTable struct {
	in      Input
	imports *gofile.Imports
	list    []namedSource
	byExpr  map[string]string
	taken   map[string]bool
}

func newSourceTable(in Input) *sourceTable {
	return &sourceTable{
		in: in, byExpr: map[string]string{}, taken: map[string]bool{},
		imports: gofile.NewImports(in.ImportPath, append(in.Source.Declared(), "context", "resolve", "client", "error")...),
	}
}

func (t *sourceTable) nameOf(ref *apisrc.Reference) (string, error) {
	expr, hint, err := t.source(ref.Targets[0])
	if ref.AnyOf {
		expr, hint, err = t.anyOf(ref.Targets)
	}
	if err != nil {
		return "", err
	}
	if ref.WaitReady {
		expr, hint = expr+".WaitReady()", hint+"WhenReady"
	}
	if t.byExpr[expr] == "" {
		name := "to" + hint
		for n := 2; t.taken[name] || t.in.Source.Declares(name); n++ {
			name = fmt.Sprintf("to%s%d", hint, n)
		}
		t.byExpr[expr], t.taken[name] = name, true
		t.list = append(t.list, namedSource{Name: name, Expr: expr})
	}
	return t.byExpr[expr], nil
}

// kindsOf returns a reference's targets as Kind.group, but for another module's,
// whose deletion is not this provider's work.
func (t *sourceTable) kindsOf(ref *apisrc.Reference) (kinds []string) {
	for _, target := range ref.Targets {
		pkg, kind := layout.SplitType(target.Type)
		if at := t.in.Locate(cmp.Or(pkg, t.in.ImportPath), kind); at.Group != "" {
			kinds = append(kinds, kind+"."+at.Group)
		}
	}
	return kinds
}

func (t *sourceTable) anyOf(choices []apisrc.Target) (expr, hint string, err error) {
	expr = "resolve.AnyOf(\n"
	kinds := make([]string, len(choices))
	for i, c := range choices {
		one, _, err := t.source(c)
		if err != nil {
			return "", "", err
		}
		expr += fmt.Sprintf("%s.Named(%q),\n", one, c.Name)
		_, kinds[i] = layout.SplitType(c.Type)
	}
	return expr + ")", strings.Join(kinds, "Or"), nil
}

// source returns the Go expression of a source, and a name that suits it.
func (t *sourceTable) source(s apisrc.Target) (expr, hint string, err error) {
	pkg, kind := layout.SplitType(s.Type)
	switch at := t.in.Locate(cmp.Or(pkg, t.in.ImportPath), kind); {
	case s.ConfigMap:
		expr = "resolve.ConfigMap()"
	case at.Missing:
		return "", "", errors.Errorf("it refers to %s, which the provider no longer has: restore that kind, or correct the field's marker",
			s.Type)
	case at.Group != "":
		expr = fmt.Sprintf("resolve.Kind(%q, %q, %q)", at.Group, at.Version, kind)
	default:
		expr = fmt.Sprintf("resolve.Type(&%s{}, &%[1]sList{})", t.imports.Qualifier(pkg)+kind)
	}

	extractor, reads := s.Extractor, s.Extractor.Attribute
	switch {
	case len(s.Attributes) > 0:
		quoted := make([]string, len(s.Attributes))
		for i, a := range s.Attributes {
			quoted[i] = strconv.Quote(a)
		}
		expr, reads = expr+".Attributes("+strings.Join(quoted, ", ")+")", strings.Join(s.Attributes, " ")
	case extractor.Reads == refspec.ReadsStatus:
		expr += fmt.Sprintf(".Status(%q)", reads)
	case extractor.Reads == refspec.ReadsSpec:
		expr += fmt.Sprintf(".Spec(%q)", reads)
	case extractor.Reads == refspec.ReadsCustom:
		expr += ".Extractor(" + t.imports.Qualifier(extractor.Package) + extractor.Call + ")"
		reads, _, _ = strings.Cut(extractor.Call, "(")
	}
	if s.Format != nil {
		expr, reads = expr+fmt.Sprintf(".Format(%q)", *s.Format), reads+" formatted"
	}
	return expr, kind + strcase.ToCamel(notInName.ReplaceAllString(reads, " ")), nil
}
