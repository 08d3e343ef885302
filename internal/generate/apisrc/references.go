package apisrc

import (
	stderrors "errors"
	"go/ast"
	gotypes "go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

const markerPrefix = "crossplane:generate:reference:"

// Container is one of the pointers, slices and maps between a field and the
// struct that it holds.
type Container int

// The containers, from the outside in.
const (
	Pointer Container = iota
	Slice
	Map
)

// A Field is a reference, or a field that leads to some.
type Field struct {
	// JSON is empty for an inlined struct.
	Name, JSON string
	// Terraform is the field's tf tag, if it has one.
	Terraform string

	Containers []Container
	Fields     []Field

	Reference *Reference
}

// Reference is what the markers of a field say.
type Reference struct {
	Go types.GoType
	// Targets has one entry, or one for each kind of an AnyOf.
	Targets                  []Target
	AnyOf, Append, WaitReady bool
	Join                     *string
	// RefField and SelectorField are Go names. A map has no selector.
	RefField, SelectorField string
}

// A Target is a kind, and how a value is read from it.
type Target struct {
	// Type is a Go type, as config.Reference.Type spells it. Name is how users
	// choose it in an AnyOf.
	Type, Name string
	Attributes []string
	Format     *string
	Extractor  refspec.Extractor
	ConfigMap  bool
}

// References returns the fields of a kind's spec that are or hold references.
func (p *Package) References(kind string) ([]Field, error) {
	w := walker{pkg: p}
	spec := Field{Name: "Spec", JSON: "spec"}
	w.descend(&spec, p.types[kind].fieldType("Spec"))
	if len(spec.Fields) == 0 {
		return nil, stderrors.Join(w.errs...)
	}
	return []Field{spec}, stderrors.Join(w.errs...)
}

type walker struct {
	pkg *Package
	// inside stops at a type that holds itself.
	inside []string
	errs   []error
}

func (w *walker) descend(f *Field, expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.StarExpr:
		f.Containers = append(f.Containers, Pointer)
		w.descend(f, e.X)
	case *ast.ArrayType:
		f.Containers = append(f.Containers, Slice)
		w.descend(f, e.Elt)
	case *ast.MapType:
		f.Containers = append(f.Containers, Map)
		w.descend(f, e.Value)
	case *ast.StructType:
		f.Fields = w.fields(e.Fields.List)
	case *ast.Ident:
		if t := w.pkg.types[e.Name]; t != nil && !slices.Contains(w.inside, e.Name) {
			w.inside = append(w.inside, e.Name)
			w.descend(f, t.expr)
			w.inside = w.inside[:len(w.inside)-1]
		}
	}
}

func (w *walker) fields(all []*ast.Field) []Field {
	var found []Field
	var siblings map[string]bool
	for _, decl := range all {
		f := Field{Name: typeName(decl.Type)}
		if len(decl.Names) > 0 {
			f.Name = decl.Names[0].Name
		}
		if target, ok := marker(decl.Doc, markerPrefix+"type"); ok {
			if siblings == nil {
				siblings = fieldNames(all)
			}
			var err error
			f.Reference, err = readReference(f.Name, target, decl, siblings)
			if err != nil {
				w.errs = append(w.errs, errors.Wrapf(err, "%s: %s", w.pkg.fset.Position(decl.Pos()), f.Name))
			}
		} else {
			w.descend(&f, decl.Type)
		}
		if f.Reference != nil || len(f.Fields) > 0 {
			f.JSON, f.Terraform = tagName(decl, "json"), tagName(decl, "tf")
			found = append(found, f)
		}
	}
	return found
}

func fieldNames(fields []*ast.Field) map[string]bool {
	names := make(map[string]bool, len(fields))
	for _, f := range fields {
		for _, n := range f.Names {
			names[n.Name] = true
		}
	}
	return names
}

func tagName(f *ast.Field, key string) string {
	if f.Tag == nil {
		return ""
	}
	tag, _ := strconv.Unquote(f.Tag.Value) // The parser has checked it.
	value, _, _ := strings.Cut(reflect.StructTag(tag).Get(key), ",")
	return value
}

func readReference(field, target string, decl *ast.Field, siblings map[string]bool) (*Reference, error) {
	r := &Reference{Go: goType(decl)}
	if r.Go.Elem == "" {
		return nil, errors.Errorf("references cannot fill a %s: use a string, bool, int64 or float64, or a slice or map of one",
			gotypes.ExprString(decl.Type))
	}
	extractor, _ := marker(decl.Doc, markerPrefix+"extractor")
	err := r.readOptions(target, extractor)
	if err != nil {
		return nil, err
	}
	suffix := "Ref"
	if r.Go.Shape != types.Scalar || r.Join != nil {
		suffix = "Refs"
	}
	r.RefField, err = sibling(decl, siblings, "refFieldName", field+suffix)
	if err != nil || r.Go.Shape == types.Map {
		return r, err
	}
	r.SelectorField, err = sibling(decl, siblings, "selectorFieldName", field+"Selector")
	return r, err
}

func (r *Reference) readOptions(target, extractor string) error {
	spec, err := refspec.Decode(extractor)
	if err != nil {
		return err
	}
	choices := spec.AnyOf
	r.WaitReady = spec.WaitReady
	r.AnyOf, r.Append, r.Join = len(choices) > 0, spec.Append, spec.Join
	if !r.AnyOf {
		choices = []refspec.Choice{{Type: target, Source: spec.Source}}
	}
	for _, c := range choices {
		reads, err := refspec.ParseExtractor(c.Extractor)
		if err != nil {
			return err
		}
		r.Targets = append(r.Targets,
			Target{Type: c.Type, Name: c.Name, Attributes: c.Attributes, Format: c.Format, Extractor: reads, ConfigMap: c.ConfigMap})
	}
	return nil
}

// sibling finds a reference's Ref or Selector field. Upjet writes a configured
// name into the marker as it was given, and into the struct with its acronyms.
func sibling(decl *ast.Field, siblings map[string]bool, option, byDefault string) (string, error) {
	want, configured := marker(decl.Doc, markerPrefix+option)
	if !configured {
		want = byDefault
	}
	if siblings[want] {
		return want, nil
	}
	if spelt := name.NewFromCamel(want).Camel; siblings[spelt] {
		return spelt, nil
	}
	return "", errors.Errorf("its struct has no field %s: add one, or name another with +%s%s", want, markerPrefix, option)
}

func goType(decl *ast.Field) types.GoType {
	t, expr := types.GoType{Bare: true}, decl.Type
	switch e := expr.(type) {
	case *ast.ArrayType:
		t.Shape, expr = types.List, e.Elt
		listType, _ := marker(decl.Doc, "listType")
		if _, unique := marker(decl.Doc, "typedref:set"); unique || listType == "set" {
			t.Shape = types.Set
		}
	case *ast.MapType:
		t.Shape, expr = types.Map, e.Value
	}
	if star, ok := expr.(*ast.StarExpr); ok {
		t.Bare, expr = false, star.X
	}
	if id, ok := expr.(*ast.Ident); ok && tfschema.Fillable(id.Name) {
		t.Elem = types.Elem(id.Name)
	}
	return t
}
