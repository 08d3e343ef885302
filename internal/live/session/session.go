// Package session is one visit to an object's references. Whoever calls a resolver starts
// a Session, and finds in it afterwards what the resolver decided.
package session

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/owner"
	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/object"
)

// A Referrer is a managed resource that has a resolver.
type Referrer interface {
	resource.Managed
	ResolveReferences(context.Context, client.Reader) error
}

// A KindsReferrer also says which kinds it can refer to, each as Kind.group.
type KindsReferrer interface {
	ReferencedKinds() []string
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

// IsBlind reports whether no target is read.
func (p Purpose) IsBlind() bool {
	return p == Surveying || p == Restoring
}

// A Gate keeps a kind that cannot be read from holding up a reconcile.
type Gate interface {
	Read(ctx context.Context, kind client.Object, u decide.Urgency, read func(context.Context) error) error
}

// A Session is for one object and one goroutine.
type Session struct {
	Purpose Purpose
	// Gate may be nil.
	Gate Gate
	// Old is the record as it was found, and Next as it will be saved.
	Old, Next record.Record
	Facts     *owner.Object
	// Replaced is set when Old is from before a replace of the whole object.
	Replaced bool
	// Unseen is set at a provider's first visit to the object.
	Unseen bool

	// Used is set once a resolver of ours has decided.
	Used     bool
	Findings []decide.Finding
	// InLists has the fields with references that are inside lists of blocks.
	InLists []string
	// Users has the fields outside such lists that are the user's, and that a resolver may own too.
	Users []string
	// Leaving has what the vendor has yet to let go of.
	Leaving []record.Left
	// Links is filled by a survey.
	Links []Link
	// Unmarked has the targets of spec.references that lack the object's Mark.
	Unmarked []Link

	object resource.Managed
	// stoppedUnread is set when a field cannot go on since a target cannot be read.
	stoppedUnread bool
}

// New starts a session.
func New(mg resource.Managed, p Purpose) *Session {
	return &Session{Purpose: p, Old: record.Read(mg), Facts: owner.Of(mg), object: mg}
}

// Run calls the object's resolver.
func (s *Session) Run(ctx context.Context, c client.Client) error {
	return s.run(ctx, sessionClient{c, s})
}

func (s *Session) run(ctx context.Context, reader client.Reader) error {
	if r, ok := s.object.(Referrer); ok {
		return r.ResolveReferences(ctx, reader)
	}
	return nil
}

// Remembers reports whether a field with neither a value nor a reference may
// still need a decision.
func (s *Session) Remembers() bool {
	return len(s.Old.Fields)+len(s.Old.Left) > 0 || (s.Old.State == record.Lost && HasCondition(s.object))
}

// Decide returns the fields' verdicts, and notes their entries and findings.
// following is the provider's default.
func (s *Session) Decide(fields []decide.Field, following bool) []decide.Verdict {
	m := s.mode(following)
	verdicts, leaving := decide.Object(fields, s.Old, m)
	s.Leaving = leaving
	unread := false
	for i, v := range verdicts {
		if v.Entry.At != "" {
			s.Next.Fields = append(s.Next.Fields, v.Entry)
		}
		if v.Finding.At != "" {
			s.Findings = append(s.Findings, v.Finding)
			unread = unread || v.Finding.Reason == decide.TargetUnreadable
		}
		s.stoppedUnread = s.stoppedUnread || v.Unread
		s.noteOwners(&fields[i], v)
	}
	s.Next.Provisional = s.isProvisional(m, fields)
	// Even with no entry, the mark tells a later edit from one made before following.
	hasAny := len(s.Next.Fields) > 0 || slices.ContainsFunc(fields, hasValues)
	s.Next.Follows = s.Next.Follows || (following && s.Purpose != Bare && hasAny)
	s.Next.Refresh = s.refresh()
	if unread && m.Refresh {
		s.Next.Refresh = s.Old.Refresh
	}
	s.Used = true
	return verdicts
}

func (s *Session) noteOwners(f *decide.Field, v decide.Verdict) {
	if f.Item != "" {
		return
	}
	if f.At != f.Place {
		if len(f.Refs) > 0 || f.Selector != nil {
			s.InLists = append(s.InLists, f.At)
		}
		return
	}
	if v.Literal {
		s.Users = append(s.Users, f.At)
	}
	// A resolver that stored a choice still owns part of the reference that the user has put in its place.
	if s.Unseen && len(f.Refs) > 0 {
		if at := f.Lookup.RefsAt(); at != "" && s.Facts.Declares(at) {
			s.Users = append(s.Users, at)
		}
	}
}

// isProvisional is for the first values of an object that the vendor may have already.
func (s *Session) isProvisional(m decide.Mode, fields []decide.Field) bool {
	mayLack := func(f decide.Field) bool {
		return f.Selector != nil || slices.ContainsFunc(f.Refs, func(r decide.Ref) bool { return r.Optional })
	}
	first := s.Old.State == record.Lost && meta.GetExternalName(s.object) != "" && slices.ContainsFunc(fields, mayLack)
	return m.Follow && !m.Idle && (first || s.Old.Provisional) && !s.wasCreatedHere() && !s.Facts.Observed()
}

func (s *Session) wasCreatedHere() bool {
	return !meta.GetExternalCreatePending(s.object).IsZero()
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
	m := decide.Mode{
		Facts:    s.Facts,
		Record:   s.Old.State,
		Bare:     s.Purpose == Bare,
		Check:    s.Purpose == Reporting,
		New:      s.object.GetGeneration() == 1,
		Replaced: s.Replaced,
		Idle:     !Does(s.object, xpv2.ManagementActionUpdate),
		Now:      time.Now(),
	}
	switch m.Record {
	case record.Sealed:
		m.Arriving = following && !s.Old.Follows
	case record.Version1:
		m.Arriving = true
	case record.Lost:
		m.Arriving = m.Bare || !HasCondition(s.object)
		if !m.Arriving {
			m.Referenced = referencedFields(s.object)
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
	unknown := (s.Old.Provisional && !s.wasCreatedHere()) || (m.Record == record.Lost && !m.Arriving)
	m.Recovering = unknown && m.Follow && !m.Idle && !m.Refresh && s.Facts.Observed()
	return m
}

// Save writes the record on the object.
func (s *Session) Save() error {
	// A map of blocks is visited in any order.
	slices.SortStableFunc(s.Next.Fields, func(a, b record.Entry) int { return strings.Compare(a.At, b.At) })
	// What the vendor has let go of holds nothing, and is not worth a write of its own.
	s.Next.Left = s.Leaving
	if reflect.DeepEqual(s.Next.Fields, s.Old.Fields) {
		s.Next.Left = s.Old.Left
	}
	return record.Write(s.object, s.Next)
}

// Resolved reports whether a number at a path, or in a list there, came from a reference.
func (s *Session) Resolved(path object.Path) bool {
	return slices.ContainsFunc(s.Next.Fields, func(e record.Entry) bool {
		return e.Origin == record.Resolved && !e.Appended && !e.Emptied && path.HasPrefix(object.ParseQuoted(e.At))
	})
}
