// Package tfschema is the one walker of Terraform schemas in the SDK's form,
// which upjet uses for JSON and Plugin Framework schemas too.
//
// A schema is a tree. Below a block are its fields, by name, and below any
// other collection is its element. [Find] follows one path, [Walk]
// visits the tree from the top, and [Fold] builds a value from the bottom.
package tfschema

import (
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/conversion/tfjson"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
)

// MaxDepth is the limit of a schema's nesting, in a file and in Go. It stops a
// walk through a block that holds itself.
const MaxDepth = 200

// A View returns a block's fields. There are several, since a block has both a
// Schema, which authors edit, and a SchemaFunc.
type View func(block *schema.Resource) map[string]*schema.Schema

// Generated is what upjet's builder makes Go fields of.
func Generated(block *schema.Resource) map[string]*schema.Schema {
	return block.Schema
}

// Seen is what Terraform sees.
func Seen(block *schema.Resource) map[string]*schema.Schema {
	return block.SchemaMap()
}

// Referable is what a reference can name. A block that has only a SchemaFunc is
// generated once a reference leads into it.
func Referable(block *schema.Resource) map[string]*schema.Schema {
	if block.Schema != nil {
		return block.Schema
	}
	return block.SchemaMap()
}

// Remembering returns a View that asks another once for each block, since a
// SchemaFunc builds its whole block on every call. It is for one goroutine.
func Remembering(view View) View {
	known := map[*schema.Resource]map[string]*schema.Schema{}
	return func(block *schema.Resource) map[string]*schema.Schema {
		if known[block] == nil {
			known[block] = view(block)
		}
		return known[block]
	}
}

// A Node is a resource, a field or a collection's element.
type Node struct {
	// An element has no Name, and the Path of its collection.
	Name, Path string
	IsElement  bool
	// Schema is nil where a broken schema has nil.
	Schema *schema.Schema
}

// At returns the node of a path, without its schema.
func At(path string) Node {
	return Node{Path: path, Name: path[strings.LastIndex(path, ".")+1:]}
}

// Parent returns the path of the block that holds a field, which is empty at the top.
func (n Node) Parent() string {
	return strings.TrimSuffix(strings.TrimSuffix(n.Path, n.Name), ".")
}

// Root returns the node of a whole resource.
func Root(resource *schema.Resource) Node {
	return Node{Schema: &schema.Schema{Type: tfjson.SchemaTypeObject, Optional: true, Elem: resource}}
}

// Normalize drops a path's wildcards: a[*].b and a.*.b both mean a.b.
func Normalize(path string) string {
	names := strings.Split(strings.ReplaceAll(path, "[*]", ""), ".")
	return strings.Join(slices.DeleteFunc(names, func(n string) bool { return n == "*" }), ".")
}

// Find returns the field at a path such as rule.target_id, or nil.
func Find(block *schema.Resource, view View, path string) *schema.Schema {
	var field *schema.Schema
	for name := range strings.SplitSeq(path, ".") {
		if block == nil {
			return nil
		}
		field = view(block)[name]
		block = Block(field)
	}
	return field
}

// AlwaysRequired reports whether a field, and each block on the way to it, is required.
func AlwaysRequired(block *schema.Resource, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if block == nil || block.Schema[name] == nil || !block.Schema[name].Required {
			return false
		}
		block = Block(block.Schema[name])
	}
	return true
}

// Walk visits what is below a resource, and enters the nodes for which visit
// returns true.
func Walk(resource *schema.Resource, view View, visit func(Node) bool) error {
	w := walker[struct{}]{view: view, enter: visit, leave: func(Node, []Child[struct{}]) struct{} { return struct{}{} }}
	w.children(Root(resource), 0)
	return w.err
}

// A Child is a node and what Fold made of it.
type Child[T any] struct {
	Node
	Value T
}

// Fold returns what build makes of a node, given what it made of the children.
func Fold[T any](n Node, view View, build func(Node, []Child[T]) T) (T, error) {
	w := walker[T]{view: view, enter: func(Node) bool { return true }, leave: build}
	v := build(n, w.children(n, 0))
	return v, w.err
}

type walker[T any] struct {
	view  View
	enter func(Node) bool
	leave func(Node, []Child[T]) T
	// err is set at the limit. Nothing more is entered then, since a block that
	// holds itself twice would take for ever to reach the limit on every path.
	err error
}

func (w *walker[T]) children(parent Node, depth int) []Child[T] {
	if depth > MaxDepth {
		w.err = errors.Errorf("the schema nests deeper than the limit of %d levels", MaxDepth)
	}
	if w.err != nil {
		return nil
	}
	children := w.below(parent)
	for i, c := range children {
		if w.enter(c.Node) {
			children[i].Value = w.leave(c.Node, w.children(c.Node, depth+1))
		}
	}
	return children
}

func (w *walker[T]) below(n Node) []Child[T] {
	block := Block(n.Schema)
	if block == nil {
		if n.Schema == nil || (!IsCollection(n.Schema.Type) && n.Schema.Type != tfjson.SchemaTypeObject) {
			return nil
		}
		return []Child[T]{{Node: Node{Path: n.Path, IsElement: true, Schema: Elem(n.Schema)}}}
	}
	prefix := n.Path
	if prefix != "" {
		prefix += "."
	}
	fields := w.view(block)
	children := make([]Child[T], len(fields))
	for i, name := range slices.Sorted(maps.Keys(fields)) {
		children[i].Node = Node{Name: name, Path: prefix + name, Schema: fields[name]}
	}
	return children
}
