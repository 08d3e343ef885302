package object

import (
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// A Kind is what a Node holds, behind any pointer.
type Kind int

// The kinds.
const (
	// None is that of the zero Node, which is what a search finds in vain.
	None Kind = iota
	Struct
	List
	Map
	// JSON is a struct that encodes itself, such as a JSON field.
	JSON
	Primitive
)

// A Node is a place in a generated struct.
//
// Fields, Element and the searches go by the type, so they also lead where the object has
// no value, to a zero one. Children and All go only where it has.
type Node struct {
	value  reflect.Value
	parent *Node
	// step is that from the parent. For a field, it has only the field's index.
	step Step
}

// Root returns the node of a whole object.
func Root[T any](o T) Node {
	return Node{value: reflect.ValueOf(o)}
}

// Blank returns the root of an empty object of o's type. It is safe to use while o is written.
func Blank[T any](o T) Node {
	return Node{value: reflect.Zero(reflect.TypeOf(o))}
}

// ForProvider returns that part of a managed resource.
func (n Node) ForProvider() Node {
	return n.GoField("Spec").GoField("ForProvider")
}

// InitProvider returns that part of a managed resource.
func (n Node) InitProvider() Node {
	return n.GoField("Spec").GoField("InitProvider")
}

// AtProvider returns that part of a managed resource.
func (n Node) AtProvider() Node {
	return n.GoField("Status").GoField("AtProvider")
}

// Value is the node's, which may be a pointer. It can be set if the root is a pointer.
func (n Node) Value() reflect.Value {
	return n.value
}

// Elem is Value without its pointers. A nil one gives a zero value.
func (n Node) Elem() reflect.Value {
	v := n.value
	for v.Kind() == reflect.Pointer {
		if v.IsNil() {
			v = reflect.Zero(v.Type().Elem())
		} else {
			v = v.Elem()
		}
	}
	return v
}

// IsZero reports whether there is no such node, or it has its type's zero value.
func (n Node) IsZero() bool {
	return !n.value.IsValid() || n.value.IsZero()
}

// IsNil reports whether there is no such node, or it is a nil pointer.
func (n Node) IsNil() bool {
	return !reflect.Indirect(n.value).IsValid()
}

// Kind goes by the type alone.
func (n Node) Kind() Kind {
	v := n.Elem()
	switch {
	case !v.IsValid():
		return None
	case v.Kind() == reflect.Struct && encodesItself(v.Type()):
		return JSON
	case v.Kind() == reflect.Struct:
		return Struct
	case v.Kind() == reflect.Slice:
		return List
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return Map
	}
	return Primitive
}

// encodesItself asserts a type, which Go caches. Type.Implements would search a kind's many methods each time.
func encodesItself(t reflect.Type) bool {
	_, is := reflect.Zero(reflect.PointerTo(t)).Interface().(json.Marshaler)
	return is
}

// Fields yields those of a struct.
func (n Node) Fields() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Kind() != Struct {
			return
		}
		for i := range n.Elem().NumField() {
			if !yield(n.field(i)) {
				return
			}
		}
	}
}

func (n *Node) field(i int) Node {
	return Node{value: n.Elem().Field(i), parent: n, step: Step{kind: fieldStep, index: i}}
}

// Element returns that of a list at an Index, or of a map under a name.
func (n Node) Element(at Step) Node {
	v, found := n.Elem(), reflect.Value{}
	switch kind := n.Kind(); {
	case kind == List && at.InList():
		if at.index >= 0 && at.index < v.Len() {
			found = v.Index(at.index)
		}
	case kind == Map && !at.InList():
		at = Key(at.name)
		found = v.MapIndex(reflect.ValueOf(at.name).Convert(v.Type().Key()))
	default:
		return Node{}
	}
	if !found.IsValid() {
		found = reflect.Zero(v.Type().Elem())
	}
	return Node{value: found, parent: &n, step: at}
}

// Has reports whether a list or a map has an element there.
func (n Node) Has(at Step) bool {
	v := n.Elem()
	if n.Kind() == Map {
		return v.MapIndex(reflect.ValueOf(at.name).Convert(v.Type().Key())).IsValid()
	}
	return n.Kind() == List && at.InList() && at.index >= 0 && at.index < v.Len()
}

// Children yields a struct's fields, a list's elements, or a map's in the order of their keys.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		n.yieldChildren(yield)
	}
}

func (n *Node) yieldChildren(yield func(Node) bool) bool {
	if n.IsNil() {
		return true
	}
	v := n.Elem()
	switch n.Kind() {
	case Struct:
		for i := range v.NumField() {
			if !yield(n.field(i)) {
				return false
			}
		}
	case List:
		for i := range v.Len() {
			if !yield(Node{value: v.Index(i), parent: n, step: Index(i)}) {
				return false
			}
		}
	case Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			if !yield(Node{value: v.MapIndex(key), parent: n, step: Key(key.String())}) {
				return false
			}
		}
	case None, JSON, Primitive:
	}
	return true
}

// All yields the node, and then all that is below it.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		var visit func(Node) bool
		visit = func(next Node) bool {
			if !yield(next) {
				return false
			}
			if next.IsNil() || next.Kind() == Primitive {
				return true
			}
			parent := next // Only this copy is on the heap.
			return parent.yieldChildren(visit)
		}
		visit(n)
	}
}
