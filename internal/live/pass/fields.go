package pass

import (
	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/object"
)

// One resolves a field that holds one value.
func One[V Value, R, S any](r *Pass, path string, value *V, ref **R, selector *S, from *lookup.Source, at ...object.Step) {
	if r.turn == writing {
		w := r.writeAt(object.Fill(path, at))
		setOne(value, w)
		if w.setRefs {
			*ref = nil
			for _, t := range w.chosen {
				*ref = new(R)
				setReference(*ref, t)
			}
		}
		return
	}
	if r.passesOver(isSet(value), *ref != nil || selector != nil, always[R](nil, selector) || (*ref != nil && refAlways(*ref))) {
		return
	}
	f := r.field(decide.One, path, at, from, typeOf[V](), ref)
	if isSet(value) {
		f.Values = []string{textOf(*value)}
	}
	if *ref != nil {
		addRef(r, f, *ref)
	}
	addSelector(r, f, selector)
}

// List resolves a list, in the order of its references.
func List[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *lookup.Source, at ...object.Step) {
	list(r, decide.List, path, values, refs, selector, from, at)
}

// Set resolves a list that holds no value twice.
func Set[V Value, R, S any](r *Pass, path string, values *[]V, refs *[]R, selector *S, from *lookup.Source, at ...object.Step) {
	list(r, decide.Set, path, values, refs, selector, from, at)
}

func list[V Value, R, S any](
	r *Pass, shape decide.Shape, path string, values *[]V, refs *[]R, selector *S, from *lookup.Source, at object.Path,
) {
	if r.turn == writing {
		w := r.writeAt(object.Fill(path, at))
		setRefs(refs, w)
		if w.setValues {
			*values = fromScalars[V](w.values)
		}
	} else if !r.passesOver(len(*values) > 0, len(*refs) > 0 || selector != nil, always(*refs, selector)) {
		f := r.field(shape, path, at, from, typeOf[V](), refs)
		f.Values = textsOf(*values)
		addAsks(r, f, *refs, selector)
	}
}

// Join resolves a list of references into one string.
func Join[V *string | string, R, S any](
	r *Pass, path string, value *V, refs *[]R, selector *S, from *lookup.Source, separator string, at ...object.Step,
) {
	if r.turn == writing {
		w := r.writeAt(object.Fill(path, at))
		setOne(value, w)
		setRefs(refs, w)
	} else if !r.passesOver(isSet(value), len(*refs) > 0 || selector != nil, always(*refs, selector)) {
		f := r.field(decide.Join, path, at, from, lookup.String, refs)
		f.Separator = separator
		if isSet(value) {
			f.Values = []string{textOf(*value)}
		}
		addAsks(r, f, *refs, selector)
	}
}

// passesOver reports whether a plain field needs no decision. Without package
// persist it has no record, and so none once it has a value.
func (r *Pass) passesOver(isSet, asks, always bool) bool {
	if r.purpose() == session.Bare {
		return !asks || (isSet && !always)
	}
	return !isSet && !asks && !r.remembers
}

// field adds a field to those that are decided at the end of the first turn.
// refs points at its references, whatever their type.
func (r *Pass) field(shape decide.Shape, path string, at object.Path, from *lookup.Source, to lookup.Type, refs any) *decide.Field {
	r.open()
	l := &lookup.Field{Visit: r.visit, From: from, To: to, One: shape == decide.One || shape == decide.Key, Refs: refs}
	place := object.Fill(path, at.WithoutIndices())
	r.fields = append(r.fields, decide.Field{At: object.Fill(path, at), Place: place, Shape: shape, Lookup: l})
	return &r.fields[len(r.fields)-1]
}

func addAsks[R, S any](r *Pass, f *decide.Field, refs []R, selector *S) {
	f.Refs = make([]decide.Ref, 0, len(refs))
	for i := range refs {
		if !addRef(r, f, &refs[i]) {
			return
		}
	}
	addSelector(r, f, selector)
}

func addRef[R any](r *Pass, f *decide.Field, ref *R) bool {
	out, err := refOf(ref)
	if err != nil {
		r.fail(f.At, err)
		return false
	}
	f.Refs = append(f.Refs, out)
	return true
}

func addSelector[S any](r *Pass, f *decide.Field, selector *S) {
	if selector == nil {
		return
	}
	if s, err := selectorOf(selector); err != nil {
		r.fail(f.At, err)
	} else {
		f.Selector, f.Lookup.(*lookup.Field).Selector = &s, &s
	}
}

func setOne[V Value](value *V, w write) {
	if w.setValues {
		var v V
		if len(w.values) > 0 {
			v = fromScalar[V](w.values[0])
		}
		*value = v
	}
}

func setRefs[R any](refs *[]R, w write) {
	if !w.setRefs {
		return
	}
	*refs = nil
	if len(w.chosen) > 0 {
		*refs = make([]R, len(w.chosen))
	}
	for i, t := range w.chosen {
		setReference(&(*refs)[i], t)
	}
}

func fromScalars[V Value](scalars []lookup.Scalar) []V {
	if len(scalars) == 0 {
		return nil
	}
	values := make([]V, len(scalars))
	for i, s := range scalars {
		values[i] = fromScalar[V](s)
	}
	return values
}

func textsOf[V Value](values []V) []string {
	if len(values) == 0 {
		return nil
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = textOf(v)
	}
	return texts
}
