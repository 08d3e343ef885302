package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/record"
)

// ConditionType says whether an object's values and references agree.
const ConditionType xpv2.ConditionType = "References"

// The reasons that no field gives.
const (
	// ReasonUnresolved goes with an error that stops the object.
	ReasonUnresolved decide.Reason = "Unresolved"
	// ReasonNotRemoved follows decide.Removing once the vendor has had RemovalTime.
	ReasonNotRemoved    decide.Reason = "NotRemoved"
	reasonNoReferences  decide.Reason = "NoReferences"
	reasonBadAnnotation decide.Reason = "InvalidAnnotation"
)

// RemovalTime is how long an update may take before a value counts as left behind.
const RemovalTime = 30 * time.Second

const (
	maxLines = 8
	// others starts the last line, which names the fields that are not shown.
	others    = "other fields with references: "
	maxOthers = 40
)

// HasCondition reports whether an object has ever had references.
func HasCondition(mg resource.Managed) bool {
	return mg.GetCondition(ConditionType).Reason != ""
}

// mentioned returns the fields that the condition names. Status outlives a
// kubectl replace, which drops the record along with the last reference.
func mentioned(mg resource.Managed) (fields []string) {
	c := mg.GetCondition(ConditionType)
	for line := range strings.Lines(c.Message) {
		if rest, ok := strings.CutPrefix(line, others); ok {
			fields = append(fields, strings.Split(rest, ", ")...)
		} else if at, _, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(at, "spec.") && decide.Reason(c.Reason) != ReasonUnresolved {
			fields = append(fields, topOf(at))
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func topOf(at string) string {
	top, _, _ := strings.Cut(at, "[")
	return top
}

// Condition returns the condition that goes with the findings, or with the error
// that stopped the resolver. ok is false for an object that needs none.
func (s *Session) Condition(failure error, now time.Time) (c xpv2.Condition, ok bool) {
	was := s.object.GetCondition(ConditionType)
	c = xpv2.Condition{Type: ConditionType, Status: corev1.ConditionTrue, Reason: xpv2.ConditionReason(reasonNoReferences)}
	switch {
	case failure != nil && (s.Used || was.Reason != ""):
		c.Status, c.Reason, c.Message = corev1.ConditionFalse, xpv2.ConditionReason(ReasonUnresolved), failure.Error()
		if s.stoppedUnread {
			c.Reason = xpv2.ConditionReason(decide.TargetUnreadable)
		}
		// Until there is a record again, only this says which fields had references.
		if fields := mentioned(s.object); s.Old.State == record.Lost && len(fields) > 0 {
			c.Message += "\n" + others + strings.Join(fields, ", ")
		}
	case failure == nil && len(s.Findings) > 0:
		c.Status, c.Reason, c.Message = s.summary()
	case was.Reason == "":
		return c, false
	}
	if reason := decide.Reason(was.Reason); decide.Reason(c.Reason) == decide.Removing &&
		(reason == ReasonNotRemoved || (reason == decide.Removing && now.Sub(was.LastTransitionTime.Time) >= RemovalTime)) {
		c.Reason = xpv2.ConditionReason(ReasonNotRemoved)
	}
	if c.ObservedGeneration, c.LastTransitionTime = s.object.GetGeneration(), metav1.NewTime(now); c.Status == was.Status && c.Reason == was.Reason {
		c.LastTransitionTime = was.LastTransitionTime
	}
	return c, true
}

// summary shows what is wrong, or else which target gave which value.
func (s *Session) summary() (corev1.ConditionStatus, xpv2.ConditionReason, string) {
	slices.SortFunc(s.Findings, func(a, b decide.Finding) int {
		return cmp.Or(gravity(b.Reason)-gravity(a.Reason), strings.Compare(a.At, b.At))
	})
	worst := s.Findings[0].Reason
	var lines, rest []string
	for _, f := range s.Findings {
		if len(lines) < maxLines && (f.Reason != decide.Agrees || worst == decide.Agrees) {
			lines = append(lines, f.At+": "+f.Text)
		} else if top := topOf(f.At); len(rest) < maxOthers && !slices.Contains(rest, top) {
			rest = append(rest, top)
		}
	}
	if len(rest) > 0 {
		lines = append(lines, others+strings.Join(rest, ", "))
	}
	status := corev1.ConditionFalse
	switch worst {
	case decide.Agrees:
		status = corev1.ConditionTrue
	case decide.TargetUnreadable:
		status = corev1.ConditionUnknown
	}
	return status, xpv2.ConditionReason(worst), strings.Join(lines, "\n")
}

func gravity(r decide.Reason) int {
	switch r {
	case decide.Agrees:
		return 0
	case decide.TargetUnreadable:
		return 1
	case decide.Removing:
		return 2
	}
	return 3
}
