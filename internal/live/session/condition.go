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
	// The message has a line for each of maxLines fields, and then names maxOthers more.
	maxLines  = 8
	maxOthers = 40
)

// HasCondition reports whether an object has ever had references.
func HasCondition(mg resource.Managed) bool {
	return mg.GetCondition(ConditionType).Reason != ""
}

// Conditions returns References, and then the list of fields that goes with it. failure is the error
// that stopped the resolver, if one did. An object that has never had references gets none.
func (s *Session) Conditions(failure error, now time.Time) []xpv2.Condition {
	was := s.object.GetCondition(ConditionType)
	status, reason, message := corev1.ConditionTrue, reasonNoReferences, ""
	switch {
	case failure != nil && (s.Used || was.Reason != ""):
		status, reason, message = corev1.ConditionFalse, ReasonUnresolved, failure.Error()
		if s.stoppedUnread {
			reason = decide.TargetUnreadable
		}
	case failure == nil && len(s.Findings) > 0:
		status, reason, message = s.summary()
	case was.Reason == "":
		return nil
	}
	if reason == decide.Removing && hasHadItsTime(was, now) {
		reason = ReasonNotRemoved
	}

	c := xpv2.Condition{
		Type: ConditionType, Status: status, Reason: xpv2.ConditionReason(reason), Message: message,
		ObservedGeneration: s.object.GetGeneration(), LastTransitionTime: metav1.NewTime(now),
	}
	if c.Status == was.Status && c.Reason == was.Reason {
		c.LastTransitionTime = was.LastTransitionTime
	}
	return []xpv2.Condition{c, s.referenced(failure, now)}
}

// hasHadItsTime reports whether a removal has been waited for long enough.
func hasHadItsTime(was xpv2.Condition, now time.Time) bool {
	reason := decide.Reason(was.Reason)
	return reason == ReasonNotRemoved || (reason == decide.Removing && now.Sub(was.LastTransitionTime.Time) >= RemovalTime)
}

// summary shows what is wrong, or else which target gave which value.
func (s *Session) summary() (corev1.ConditionStatus, decide.Reason, string) {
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
		lines = append(lines, "other fields with references: "+strings.Join(rest, ", "))
	}
	status := corev1.ConditionFalse
	switch worst {
	case decide.Agrees:
		status = corev1.ConditionTrue
	case decide.TargetUnreadable:
		status = corev1.ConditionUnknown
	}
	return status, worst, strings.Join(lines, "\n")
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
