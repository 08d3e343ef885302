package resolve

import (
	"strings"
)

// Every function that resolves a field takes the field's path in the object,
// with [] for each Step; the field; its references and selector, of Crossplane's
// types or those generated for AnyOf; and where its values come from.

// One resolves a field that holds one value.
func One[V Value, R, S any](r *Pass, path string, value *V, ref **R, selector *S, from *Source, at ...Step) {
	var refs []pointer
	if *ref == nil && selector == nil {
		return
	}
	isAlways := always[R](nil, selector) || (selector == nil && pointerOf(*ref).policy.IsResolvePolicyAlways())
	if isSet(value) && !isAlways {
		return
	}
	if *ref != nil {
		refs = []pointer{pointerOf(*ref)}
	}
	q := newQuery(from, typeOf[V](), refs, selector)
	q.first = true
	res, ok := r.lookup(locate(path, at), q)
	if !ok {
		return
	}
	var v V
	if len(res.values) > 0 {
		v = fromScalar[V](res.values[0])
	}
	*value = v
	if res.wasSelected {
		*ref = nil
		for _, p := range res.selected {
			*ref = new(R)
			setReference(*ref, p)
		}
	}
}

// List resolves a list, in the order of its references.
func List[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *Source, at ...Step) {
	if found, ok := many[V](r, path, len(*values) > 0, refs, selector, from, at); ok {
		*values = fromScalars[V](found)
	}
}

// Set resolves a list that holds no value twice.
func Set[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *Source, at ...Step) {
	if found, ok := many[V](r, path, len(*values) > 0, refs, selector, from, at); ok {
		*values = fromScalars[V](distinct(found))
	}
}

// Join resolves a list of references into one string.
func Join[V *string | string, R, S any](r *Pass, path string, value *V, refs *[]R, selector *S, from *Source, separator string, at ...Step) {
	found, ok := many[V](r, path, isSet(value), refs, selector, from, at)
	if !ok {
		return
	}
	var v V
	if len(found) > 0 {
		v = fromScalar[V](scalar{text: strings.Join(texts(found), separator)})
	}
	*value = v
}

// many returns the values of a list of references when it is time to write them.
func many[V Value, R, S any](r *Pass, path string, present bool, refs *[]R, selector *S, from *Source, at []Step) ([]scalar, bool) {
	if (len(*refs) == 0 && selector == nil) || (present && !always(*refs, selector)) {
		return nil, false
	}
	var q query
	if r.turn == reading {
		q = newQuery(from, typeOf[V](), pointersOf(*refs), selector)
	}
	res, ok := r.lookup(locate(path, at), q)
	if ok && res.wasSelected {
		var selected []R
		if len(res.selected) > 0 {
			selected = make([]R, len(res.selected))
		}
		for i, p := range res.selected {
			setReference(&selected[i], p)
		}
		*refs = selected
	}
	return res.values, ok
}

func fromScalars[V Value](scalars []scalar) []V {
	if len(scalars) == 0 {
		return nil
	}
	values := make([]V, len(scalars))
	for i, s := range scalars {
		values[i] = fromScalar[V](s)
	}
	return values
}

func distinct(scalars []scalar) []scalar {
	seen := make(map[string]bool, len(scalars))
	out := make([]scalar, 0, len(scalars))
	for _, s := range scalars {
		if !seen[s.text] {
			seen[s.text] = true
			out = append(out, s)
		}
	}
	return out
}

func texts(scalars []scalar) []string {
	out := make([]string, len(scalars))
	for i, s := range scalars {
		out[i] = s.text
	}
	return out
}
