// Package session is one visit to an object's references. Generated resolvers
// have a fixed signature, so whoever calls one passes a Session in the context,
// and finds in it afterwards what the resolver decided.
package session

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
)

// A Referrer is a managed resource that has a resolver.
type Referrer interface {
	resource.Managed
	ResolveReferences(context.Context, client.Reader) error
}

// A Purpose is why a resolver is run.
type Purpose int

// The purposes.
const (
	// Bare is a call from anywhere but package persist.
	Bare Purpose = iota
	// Quiet resolves, and Reporting also checks the fields that are settled.
	Quiet
	Reporting
	// Surveying and Restoring read no target. See Survey and PutBack.
	Surveying
	Restoring
)

// A Gate keeps a kind that cannot be read from holding up a reconcile.
type Gate interface {
	Read(ctx context.Context, kind client.Object, namespace string, u decide.Urgency, read func(context.Context) error) error
}

// A Session is for one object and one goroutine.
type Session struct {
	Purpose Purpose
	// Gate may be nil.
	Gate Gate
	// Old is the record as it was found, and Next as it will be saved.
	Old, Next record.Record
	Facts     *owner.Object

	// Used is set once a resolver of ours has decided.
	Used     bool
	Findings []decide.Finding
	// InLists has the fields with references that are inside lists of blocks.
	InLists []string
	// Links is filled by a survey.
	Links []Link

	object resource.Managed
}

type key struct{}

// New starts a session.
func New(mg resource.Managed, p Purpose) *Session {
	return &Session{Purpose: p, Old: record.Read(mg), Facts: owner.Of(mg), object: mg}
}

// Run calls the object's resolver.
func (s *Session) Run(ctx context.Context, c client.Reader) error {
	if r, ok := s.object.(Referrer); ok {
		return r.ResolveReferences(context.WithValue(ctx, key{}, s), c)
	}
	return nil
}

// From returns the session that is running for mg, or nil.
func From(ctx context.Context, mg resource.Managed) *Session {
	if s, _ := ctx.Value(key{}).(*Session); s != nil && s.object == mg {
		return s
	}
	return nil
}

// Remembers reports whether a field with neither a value nor a reference may
// still need a decision.
func (s *Session) Remembers() bool {
	return len(s.Old.Fields) > 0 || (s.Old.State == record.Lost && hasCondition(s.object))
}

// Decide returns the fields' verdicts, and notes their entries and findings.
// following is the provider's default.
func (s *Session) Decide(fields []decide.Field, following bool) []decide.Verdict {
	m := s.mode(following)
	verdicts := decide.Object(fields, s.Old.Fields, m)
	unread := false
	for i, v := range verdicts {
		if v.Entry.At != "" {
			s.Next.Fields = append(s.Next.Fields, v.Entry)
		}
		if v.Finding.At != "" {
			s.Findings, unread = append(s.Findings, v.Finding), unread || v.Finding.Reason == decide.TargetUnreadable
		}
		if f := &fields[i]; f.At != f.Place && (len(f.Refs) > 0 || f.Selector != nil) {
			s.InLists = append(s.InLists, f.At)
		}
	}
	// Even with no entry, the mark tells a later edit from one made before following.
	s.Next.Follows = s.Next.Follows || (following && s.Purpose != Bare && (len(s.Next.Fields) > 0 || slices.ContainsFunc(fields, hasValues)))
	if s.Next.Refresh = s.refresh(); unread && m.Refresh {
		s.Next.Refresh = s.Old.Refresh
	}
	s.Used = true
	return verdicts
}

func hasValues(f decide.Field) bool {
	return len(f.Values) > 0
}

func (s *Session) refresh() string {
	if token := s.object.GetAnnotations()[decide.RefreshAnnotation]; token != "" {
		return record.Digest(token)
	}
	return ""
}

func (s *Session) mode(following bool) decide.Mode {
	m := decide.Mode{Facts: s.Facts, Record: s.Old.State, Bare: s.Purpose == Bare, Check: s.Purpose == Reporting, New: s.object.GetGeneration() == 1}
	switch m.Record {
	case record.Sealed:
		m.Arriving = following && !s.Old.Follows
	case record.Version1:
		m.Arriving = true
	case record.Lost:
		if m.Arriving = m.Bare || !hasCondition(s.object); !m.Arriving {
			m.Mentioned = mentioned(s.object)
		}
	}
	if s.Purpose == Bare || s.Purpose == Restoring {
		return m
	}
	m.Follow, m.Refresh = following, s.refresh() != "" && s.refresh() != s.Old.Refresh
	if text, ok := s.object.GetAnnotations()[decide.FollowAnnotation]; ok {
		on, err := strconv.ParseBool(text)
		if err != nil && !s.Used {
			s.Findings = append(s.Findings, decide.Finding{At: decide.FollowAnnotation, Reason: reasonBadAnnotation,
				Text: decide.Quote(text) + ` is neither "true" nor "false", so nothing is followed: correct it, or remove it`})
		}
		m.Follow, m.Forced = on, on
	}
	return m
}

// Save writes the record on the object.
func (s *Session) Save() error {
	// A map of blocks is visited in any order.
	slices.SortStableFunc(s.Next.Fields, func(a, b record.Entry) int { return strings.Compare(a.At, b.At) })
	return record.Write(s.object, s.Next)
}

// Resolved reports whether a number at a path, or in a list there, came from a reference.
func (s *Session) Resolved(path []owner.Step) bool {
	return slices.ContainsFunc(s.Next.Fields, func(e record.Entry) bool {
		at := owner.Parse(e.At)
		return e.Origin == record.Resolved && !e.Appended && !e.Emptied && len(at) <= len(path) && slices.Equal(at, path[:len(at)])
	})
}

// PutBack restores, in memory, the values that a re-apply has taken out of the
// lists of an object that is being deleted. Nothing is resolved by then.
func PutBack(ctx context.Context, c client.Reader, mg resource.Managed) {
	if s := New(mg, Restoring); len(s.Old.Fields) > 0 {
		_ = s.Run(ctx, c) // Restoring does what it can, and has no errors.
	}
}

// ResolvedTexts returns the text of each value that references have given an
// object, by its record. A joined field gives one text, and a literal none.
func ResolvedTexts(mg resource.Managed) (texts []string) {
	object := owner.Of(mg)
	for _, e := range record.Read(mg).Fields {
		switch {
		case !e.HasResolved():
		case e.Appended:
			texts = append(texts, e.Values...)
		default:
			// The record has only the parts of a joined text, and only a digest of a long one.
			texts = append(texts, object.Values(owner.Parse(e.At))...)
		}
	}
	return texts
}
