package convert

import (
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A side is one of the two versions of a pair.
type side int

const (
	older side = iota
	current
)

// A field is a pair, with those below it. Whatever has no pair is the same on both sides.
type field struct {
	name  [2]string
	typ   [2]typ
	below []*field
}

// treeOf takes pairs in which a block comes before its fields.
func treeOf(pairs []fieldspec.Pair) *field {
	root := &field{typ: [2]typ{fieldspec.PairObject, fieldspec.PairObject}}
	byPath := [2]map[string]*field{{"": root}, {"": root}}
	for _, pair := range pairs {
		f, parent := &field{}, root
		for _, s := range []side{older, current} {
			path := pair[2*s]
			f.typ[s] = typ(pair[2*s+1])
			if path == "" {
				continue
			}
			dot := strings.LastIndex(path, ".")
			f.name[s], parent, byPath[s][path] = path[dot+1:], byPath[s][path[:max(dot, 0)]], f
		}
		parent.below = append(parent.below, f)
	}
	return root
}

// child returns nil for a name that has no pair.
func (f *field) child(s side, name string) *field {
	i := slices.IndexFunc(f.below, func(c *field) bool { return c.name[s] == name && name != "" })
	if i < 0 {
		return nil
	}
	return f.below[i]
}

// A typ is as a fieldspec.Pair spells it.
type typ string

func (t typ) isSet() bool  { return strings.HasPrefix(string(t), "set(") }
func (t typ) isList() bool { return strings.HasPrefix(string(t), "list(") || t.isSet() }
func (t typ) isMap() bool  { return strings.HasPrefix(string(t), "map(") }

// element is that of a collection.
func (t typ) element() typ {
	return t[strings.Index(string(t), "(")+1 : len(t)-1]
}

func (t typ) isPrimitive() bool {
	return t == fieldspec.PairString || t == fieldspec.PairNumber || t == fieldspec.PairInteger || t == fieldspec.PairBool
}

// isSecret is true of Crossplane's types that name a Secret.
func (t typ) isSecret() bool {
	return strings.Contains(string(t), "Secret")
}
