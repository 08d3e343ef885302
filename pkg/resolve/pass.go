package resolve

import (
	"context"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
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
	api  api
	turn turn
	// following is the provider's default.
	following bool
	// remembers is set when a field that is wholly empty may still have a past.
	remembers bool
	fields    []decide.Field
	// writes holds, by field path, what the first turn decided for the second.
	writes map[string]*write
	errs   []error
	// record is set while merging.
	record record.Record
}

// api is where a resource's targets are read from.
type api struct {
	ctx    context.Context
	reader client.Reader
	from   resource.Managed
	// session is nil in a call from outside package persist, until there is work.
	session *session.Session
}

// A write is a verdict whose values have been converted.
type write struct {
	setValues, setRefs bool
	values             []scalar
	chosen             []decide.Target
}

// Begin starts to resolve a resource's references. c must have a Scheme method
// that knows the targets' kinds, as a manager's client does.
func Begin(ctx context.Context, c client.Reader, mg resource.Managed) Pass {
	r := Pass{api: api{ctx: ctx, reader: c, from: mg, session: session.From(ctx, mg)}}
	if r.api.session != nil {
		r.remembers = r.api.session.Remembers()
	} else {
		r.remembers = mg.GetAnnotations()[record.Annotation] != ""
	}
	return r
}

// BeginFollowing is Begin for a provider whose values follow their references
// unless an object says otherwise.
func BeginFollowing(ctx context.Context, c client.Reader, mg resource.Managed) Pass {
	r := Begin(ctx, c, mg)
	r.following = true
	return r
}

// Next reports whether the fields must be visited again, and sets err to the
// failures of all of them.
func (r *Pass) Next(err *error) bool {
	switch r.turn {
	case starting:
		r.turn = reading
		return r.api.from.GetDeletionTimestamp() == nil || r.api.purpose() == session.Surveying || r.api.purpose() == session.Restoring
	case startingMerge:
		r.turn = merging
		return true
	case reading:
		r.turn = writing
		if r.decide(); len(r.errs) == 0 {
			return len(r.writes) > 0
		}
	case writing, merging:
	}
	if len(r.errs) > 0 {
		*err = joinErrors(r.errs)
	}
	return false
}

func (a *api) purpose() session.Purpose {
	if a.session == nil {
		return session.Bare
	}
	return a.session.Purpose
}

// open returns the session, and starts one of the Pass's own if there is none.
func (r *Pass) open() *session.Session {
	if r.api.session == nil {
		r.api.session = session.New(r.api.from, session.Bare)
	}
	return r.api.session
}

func (r *Pass) decide() {
	if r.api.session == nil && !r.remembers {
		return
	}
	s := r.open()
	for i, v := range s.Decide(r.fields, r.following) {
		f := &r.fields[i]
		switch l := f.Lookup.(*lookup); {
		case s.Purpose == session.Surveying:
			l.noteHeld(f.Refs, v.Held)
		case v.Err != nil && s.Purpose != session.Restoring:
			r.fail(f.At, v.Err)
		case v.Write || v.Rechoose:
			r.plan(f.At, v, l.to)
		}
	}
	if s.Purpose == session.Surveying {
		r.noteLeaving(s)
	}
	if s.Purpose == session.Bare && len(r.errs) == 0 {
		if err := s.Save(); err != nil {
			r.errs = append(r.errs, err)
		}
	}
}

func (r *Pass) plan(at string, v decide.Verdict, to valueType) {
	w := write{setValues: v.Write, setRefs: v.Rechoose, chosen: v.Chosen}
	var err error
	if w.values, err = convertAll(v.Values, to); err != nil {
		r.fail(at, err)
	}
	if r.writes == nil {
		r.writes = map[string]*write{}
	}
	r.writes[at] = &w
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
func convertAll(texts []string, to valueType) ([]scalar, error) {
	values := make([]scalar, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = convertStored(text, to); err != nil {
			return nil, errors.Errorf("the annotation %s holds %s, which is not %s: remove it to have it made again", record.Annotation, decide.Quote(text), to)
		}
	}
	return values, nil
}

func (r *Pass) fail(path string, err error) {
	r.errs = append(r.errs, &fieldError{path: path, err: err})
}

// A Step is the position of a field's block in the list or map that holds it.
type Step struct {
	key   string
	index int
	isKey bool
}

// Index is a position in a list.
func Index(i int) Step {
	return Step{index: i}
}

// Key is a position in a map.
func Key(k string) Step {
	return Step{key: k, isKey: true}
}

// locate fills the steps into a path such as spec.forProvider.rule[].id.
func locate(path string, at []Step) string {
	return fill(path, at, true)
}

// fill leaves the indices out unless it is asked for them.
func fill(path string, at []Step, indices bool) string {
	if len(at) == 0 {
		return path
	}
	var b []byte
	for _, step := range at {
		before, after, _ := strings.Cut(path, "[]")
		b = append(append(b, before...), '[')
		if step.isKey {
			b = strconv.AppendQuote(b, step.key)
		} else if indices {
			b = strconv.AppendInt(b, int64(step.index), 10)
		}
		b, path = append(b, ']'), after
	}
	return string(b) + path
}
