package resolve

import (
	"github.com/typedref/typedref/internal/live/pass"
	"github.com/typedref/typedref/internal/object"
)

// Value is a type that a reference can fill: a string, a bool, an int64 or a float64, or
// a pointer to one. A nil pointer and an empty string are unset. So is the zero of a
// number or bool field that is not a pointer, which only a hand-written kind has.
type Value = pass.Value

// A Step is the position of a field's block in the list or map that holds it.
type Step = object.Step

// Index is a position in a list.
func Index(i int) Step {
	return object.Index(i)
}

// Key is a position in a map.
func Key(k string) Step {
	return object.Key(k)
}

// One resolves a field that holds one value.
//
// Like the others, it takes the field's path in the object, with [] for each Step; the
// field; its references and selector, of Crossplane's types or those generated for
// AnyOf; and where its values come from.
func One[V Value, R, S any](r *Pass, path string, value *V, ref **R, selector *S, from *Source, at ...Step) {
	pass.One(&r.pass, path, value, ref, selector, from.source, at...)
}

// List resolves a list, in the order of its references.
func List[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *Source, at ...Step) {
	pass.List(&r.pass, path, values, refs, selector, from.source, at...)
}

// Set resolves a list that holds no value twice.
func Set[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *Source, at ...Step) {
	pass.Set(&r.pass, path, values, refs, selector, from.source, at...)
}

// Join resolves a list of references into one string.
func Join[V *string | string, R, S any](
	r *Pass, path string, value *V, refs *[]R, selector *S, from *Source, separator string, at ...Step,
) {
	pass.Join(&r.pass, path, value, refs, selector, from.source, separator, at...)
}

// Append resolves references whose values follow a list's literals. The list is left
// as the user wrote it, and a Pass from Merge adds the values for Terraform.
func Append[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *Source, at ...Step) {
	pass.Append(&r.pass, path, values, refs, selector, from.source, at...)
}

// Map resolves one reference for each key. Literal keys stay.
func Map[V Value, R any](r *Pass, path string, values *map[string]V, refs *map[string]*R, from *Source, at ...Step) {
	pass.Map(&r.pass, path, values, refs, from.source, at...)
}

// Declared resolves the object's spec.references. It comes after the others, and needs the kind's method DeclaredReferences.
func Declared(r *Pass) {
	pass.Declared(&r.pass)
}
