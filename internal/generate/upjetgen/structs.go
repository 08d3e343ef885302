package upjetgen

import (
	gotypes "go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	twtypes "github.com/muvaf/typewriter/pkg/types"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/text/prose"
)

// structs is the output of upjet's builder in a form that can be edited, and
// printed in linear time. Upjet's own printer is quadratic.
type structs map[string]*structDecl

type structDecl struct {
	// comment is whole lines, as a field's is.
	comment string
	fields  []*fieldDecl
	// built finds fields by the names that the builder gave them.
	built map[string][]*fieldDecl
}

type fieldDecl struct {
	name, goType, tag string
	// comment is whole lines, each with its // and its newline.
	comment string
	// inner names the struct that the field holds, if it holds one.
	inner string
}

func newStructs(gen tjtypes.Generated, imports *gofile.Imports) structs {
	qualify := func(p *gotypes.Package) string { return strings.TrimSuffix(imports.Qualifier(p.Path()), ".") }
	named := slices.Clone(gen.Types)
	slices.SortStableFunc(named, func(a, b *gotypes.Named) int { return strings.Compare(a.Obj().Name(), b.Obj().Name()) })
	all := make(structs, len(named))
	for _, n := range named {
		s, ok := n.Underlying().(*gotypes.Struct)
		if !ok || all[n.Obj().Name()] != nil {
			continue
		}
		decl := &structDecl{fields: make([]*fieldDecl, s.NumFields()), built: make(map[string][]*fieldDecl, s.NumFields())}
		for i := range s.NumFields() {
			f := s.Field(i)
			decl.fields[i] = &fieldDecl{
				name: f.Name(), goType: gotypes.TypeString(f.Type(), qualify), tag: s.Tag(i),
				comment: gen.Comments[twtypes.QualifiedFieldPath(n.Obj(), f.Name())], inner: innerName(f.Type()),
			}
			decl.built[f.Name()] = append(decl.built[f.Name()], decl.fields[i])
		}
		all[n.Obj().Name()] = decl
	}
	return all
}

func innerName(t gotypes.Type) string {
	switch t := t.(type) {
	case *gotypes.Named:
		return t.Obj().Name()
	case interface{ Elem() gotypes.Type }:
		return innerName(t.Elem())
	}
	return ""
}

// holder returns the struct that some Go fields lead to from a root, or nil: a
// field may be in only some of forProvider, initProvider and atProvider.
func (all structs) holder(root string, blocks []string) *structDecl {
	s := all[root]
	for _, block := range blocks {
		f := s.field(block)
		if f == nil {
			return nil
		}
		s = all[f.inner]
	}
	return s
}

func (f *fieldDecl) jsonName() string {
	name, _, _ := strings.Cut(reflect.StructTag(f.tag).Get("json"), ",")
	return name
}

func (f *fieldDecl) addMarker(line string) {
	f.comment = strings.TrimPrefix(strings.TrimSuffix(f.comment, "\n")+"\n", "\n") + line + "\n"
}

// field returns the field that was built with a Go name and still has it, or nil.
func (s *structDecl) field(name string) *fieldDecl {
	if s == nil {
		return nil
	}
	for _, f := range s.built[name] {
		if f.name == name {
			return f
		}
	}
	return nil
}

func (s *structDecl) remove(field *fieldDecl) {
	s.fields, field.name = slices.DeleteFunc(s.fields, func(f *fieldDecl) bool { return f == field }), ""
}

// importedTypes returns the fields' types that are of other packages.
func (all structs) importedTypes() []string {
	types := map[string]bool{}
	for _, s := range all {
		for _, f := range s.fields {
			if strings.Contains(f.goType, ".") {
				types[f.goType] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(types))
}

// print writes the structs, and their fields, in the order of their names and as
// gofmt would. Each field is a paragraph, so there is nothing to align.
func (all structs) print(b *strings.Builder) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fields := all[name].fields
		slices.SortStableFunc(fields, func(a, b *fieldDecl) int { return strings.Compare(a.name, b.name) })
		b.WriteString("\n\n" + all[name].comment + "type " + name + " struct {")
		for i, f := range fields {
			if i > 0 || f.comment != "" {
				b.WriteByte('\n')
			}
			for line := range strings.Lines(prose.Comment(strings.ReplaceAll(f.comment, "\r", ""))) {
				b.WriteString("\n\t")
				b.WriteString(strings.TrimRightFunc(line, unicode.IsSpace))
			}
			b.WriteString("\n\t" + f.name + " " + f.goType + " `" + f.tag + "`")
		}
		b.WriteString("\n}")
	}
}

// reachable returns a struct and those that it holds.
func (all structs) reachable(root string) structs {
	found := structs{}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		if s := all[queue[0]]; s != nil && found[queue[0]] == nil {
			found[queue[0]] = s
			for _, f := range s.fields {
				queue = append(queue, f.inner)
			}
		}
	}
	return found
}
