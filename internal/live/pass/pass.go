// Package pass is one call of a generated resolver, which names each of its fields in a loop.
//
// The first turn changes nothing: it gathers the fields (fields.go, append.go, maps.go, declared.go), and
// package decide gives each a verdict. The second writes, and is taken only when there is
// something to write and no field failed. So an object is resolved whole or not at all.
package pass

import (
	"cmp"
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/declared"
	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/live/session"
)

type turn int

const (
	starting turn = iota
	reading
	writing
	startingMerge
	merging
)

// A Pass is one call of ResolveReferences.
type Pass struct {
	// visit has no Session in a call from outside package persist, until there is work.
	visit lookup.Visit
	turn  turn
	// following is the provider's default.
	following bool
	// remembers is set when a field that is wholly empty may still have a past.
	remembers bool
	fields    []decide.Field
	declared  []declared.Reference
	// writes holds, by field path, what the first turn decided for the second.
	writes map[string]*write
	errs   []error
	// record is set while merging.
	record record.Record
}

// A write is a verdict whose values have been converted.
type write struct {
	setValues, setRefs bool
	values             []lookup.Scalar
	chosen             []decide.Target
}

// Begin starts to resolve a resource's references. following is the provider's default.
func Begin(ctx context.Context, c client.Reader, mg resource.Managed, following bool) Pass {
	s, reader := session.From(c, mg)
	r := Pass{visit: lookup.Visit{Context: ctx, Reader: reader, Object: mg, Session: s}, following: following}
	if s != nil {
		r.remembers = s.Remembers()
	} else {
		r.remembers = mg.GetAnnotations()[record.Annotation] != ""
	}
	return r
}

// Next reports whether the fields must be visited again, and sets err to the
// failures of all of them.
func (r *Pass) Next(err *error) bool {
	switch r.turn {
	case starting:
		r.turn = reading
		return r.visit.Object.GetDeletionTimestamp() == nil || r.purpose().IsBlind()
	case startingMerge:
		r.turn = merging
		return true
	case reading:
		r.turn = writing
		r.decide()
		if len(r.errs) == 0 {
			return len(r.writes) > 0
		}
	case writing, merging:
	}
	if len(r.errs) > 0 {
		*err = joinErrors(r.errs)
	}
	return false
}

func (r *Pass) purpose() session.Purpose {
	if r.visit.Session == nil {
		return session.Bare
	}
	return r.visit.Session.Purpose
}

// open returns the session, and starts one of the Pass's own if there is none.
func (r *Pass) open() *session.Session {
	if r.visit.Session == nil {
		r.visit.Session = session.New(r.visit.Object, session.Bare)
	}
	return r.visit.Session
}

func (r *Pass) decide() {
	if r.visit.Session == nil && !r.remembers {
		return
	}
	s := r.open()
	for i, v := range s.Decide(r.fields, r.following) {
		f := &r.fields[i]
		if f.Item != "" {
			v.Err = cmp.Or(r.cycleThrough(f, v), v.Err)
		}
		switch l := f.Lookup.(*lookup.Field); {
		case s.Purpose == session.Surveying:
			l.NoteHeld(f.Refs, v.Held)
		case v.Err != nil && s.Purpose != session.Restoring:
			r.fail(f.At, v.Err)
		case v.Write || v.Rechoose:
			r.plan(f.At, v, l.To)
		}
	}
	if s.Purpose == session.Surveying {
		r.noteLeaving(s)
	}
	if len(r.errs) == 0 && !s.Purpose.IsBlind() {
		r.checkFormatted(s.Next)
	}
	if s.Purpose == session.Bare && len(r.errs) == 0 {
		if err := s.Save(); err != nil {
			r.errs = append(r.errs, err)
		}
	}
}

func (r *Pass) plan(at string, v decide.Verdict, to lookup.Type) {
	values, err := convertAll(v.Values, to)
	if err != nil {
		r.fail(at, err)
	}
	if r.writes == nil {
		r.writes = map[string]*write{}
	}
	r.writes[at] = &write{setValues: v.Write, setRefs: v.Rechoose, values: values, chosen: v.Chosen}
}

// writeAt returns the zero write for a field that stays as it is.
func (r *Pass) writeAt(at string) write {
	if w := r.writes[at]; w != nil {
		return *w
	}
	return write{}
}

// convertAll takes values from targets, which have been converted once, or from
// the record, which may be older than the field's type.
func convertAll(texts []string, to lookup.Type) ([]lookup.Scalar, error) {
	values := make([]lookup.Scalar, len(texts))
	for i, text := range texts {
		var err error
		values[i], err = lookup.ConvertStored(text, to)
		if err != nil {
			return nil, errors.Errorf("the annotation %s holds %s, which is not %s: remove it to have it made again",
				record.Annotation, decide.Quote(text), to)
		}
	}
	return values, nil
}

func (r *Pass) fail(path string, err error) {
	r.errs = append(r.errs, &fieldError{path: path, err: err})
}

// noteLeaving adds a link for each target that the vendor still has a value of. If its
// block is gone, so is the sign of its kind, and every kind that the object refers to gets one.
func (r *Pass) noteLeaving(s *session.Session) {
	for _, left := range s.Leaving {
		i := slices.IndexFunc(r.fields, func(f decide.Field) bool { return f.Place == left.Place && f.Item == "" })
		if i >= 0 && !left.Declared {
			r.fields[i].Lookup.(*lookup.Field).NoteHeld(nil, []string{left.Target})
			continue
		}

		target := decide.ParseTarget(left.Target)
		referrer, knowsKinds := r.visit.Object.(session.KindsReferrer)
		if !knowsKinds || target.Key != "" {
			continue
		}
		kinds := referrer.ReferencedKinds()
		if left.Declared {
			kinds = []string{target.Kind}
		}
		for _, name := range kinds {
			kind, namespace := schema.ParseGroupKind(name).WithVersion(""), cmp.Or(target.Namespace, r.visit.Object.GetNamespace())
			s.Links = append(s.Links, session.Link{Kind: kind, Namespace: namespace, Name: target.Name})
		}
	}
}
