package object

import (
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
)

// A Naming is the struct tag by which generated fields are named.
type Naming string

// The namings.
const (
	InManifest  Naming = "json"
	InTerraform Naming = "tf"
)

func (by Naming) of(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get(string(by)), ",")
	if name == "-" {
		return ""
	}
	return name
}

// StructField is zero for a node that is no field.
func (n Node) StructField() reflect.StructField {
	if n.parent == nil || n.step.kind != fieldStep {
		return reflect.StructField{}
	}
	return n.parent.Elem().Type().Field(n.step.index)
}

// Name is empty for a node that is no field, and for a field that the naming leaves out.
func (n Node) Name(by Naming) string {
	return by.of(n.StructField())
}

// Step returns the one from the node's parent. A field that has no name has none.
func (n Node) Step(by Naming) (step Step, ok bool) {
	if n.step.kind != fieldStep {
		return n.step, true
	}
	name := n.Name(by)
	return Field(name), name != ""
}

// Path leads to the node from its root. Terraform's starts below forProvider and its like.
func (n Node) Path(by Naming) Path {
	var p Path
	for at := &n; at.parent != nil; at = at.parent {
		if step, ok := at.Step(by); ok {
			p = append(p, step)
		}
	}
	slices.Reverse(p)
	return p
}

// Field finds one of a struct by its name.
func (n Node) Field(by Naming, name string) Node {
	return n.find(func(f reflect.StructField) bool { return name != "" && by.of(f) == name })
}

// GoField finds one of a struct by its name in Go.
func (n Node) GoField(name string) Node {
	return n.find(func(f reflect.StructField) bool { return f.Name == name })
}

// find looks into embedded structs last, as Go does.
func (n Node) find(matches func(reflect.StructField) bool) Node {
	var embedded []Node
	for f := range n.Fields() {
		declared := f.StructField()
		if matches(declared) {
			return f
		}
		if declared.Anonymous {
			embedded = append(embedded, f)
		}
	}
	for _, e := range embedded {
		if found := e.find(matches); found.Kind() != None {
			return found
		}
	}
	return Node{}
}

// At follows a path of the manifest's.
func (n Node) At(p Path) Node {
	for _, step := range p {
		if n.Kind() == Struct {
			n = n.Field(InManifest, step.name)
		} else {
			n = n.Element(step)
		}
	}
	return n
}

// A Finder finds a field by Terraform's name in many structs of one type, and searches
// only the first. It is safe for concurrent use.
type Finder struct {
	name string
	last atomic.Pointer[finding]
}

type finding struct {
	in reflect.Type
	// index is -1 when the type has no such field.
	index int
}

// NewFinder returns one for a name. A field without Terraform's tag, as a hand-written
// kind has them, goes by its name in Go.
func NewFinder(name string) *Finder {
	return &Finder{name: name}
}

// In returns the field of a struct.
func (f *Finder) In(n Node) Node {
	if n.Kind() != Struct {
		return Node{}
	}
	t, found := n.Elem().Type(), f.last.Load()
	if found == nil || found.in != t {
		found = &finding{in: t, index: f.search(t)}
		f.last.Store(found)
	}
	if found.index < 0 {
		return Node{}
	}
	return n.field(found.index)
}

func (f *Finder) search(t reflect.Type) int {
	byGoName := -1
	for i := range t.NumField() {
		field := t.Field(i)
		if name := InTerraform.of(field); name != "" && name == f.name {
			return i
		}
		if field.Tag.Get(string(InTerraform)) == "" && strings.EqualFold(field.Name, strings.ReplaceAll(f.name, "_", "")) {
			byGoName = i
		}
	}
	return byGoName
}
