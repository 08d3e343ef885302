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
)

// kubectl replace drops the record, perhaps along with a field's last reference. Only status
// outlives that, and a CRD has no field there that is ours. So a condition of its own lists the
// fields that have references. The list is its reason, which is meant for programs.
const (
	referencedCondition xpv2.ConditionType   = "ReferencedFields"
	reasonNone          xpv2.ConditionReason = "None"
)

// referencedFields returns those that status lists.
func referencedFields(mg resource.Managed) []string {
	switch reason := mg.GetCondition(referencedCondition).Reason; reason {
	case "":
		return migrateReferencedFields(mg.GetCondition(ConditionType))
	case reasonNone:
		return nil
	default:
		return strings.Split(string(reason), ",")
	}
}

// referenced returns that condition. An object that is stopped keeps the list that it had.
func (s *Session) referenced(failure error, now time.Time) xpv2.Condition {
	var fields []string
	if failure != nil {
		fields = referencedFields(s.object)
	} else {
		for _, f := range s.Findings {
			if f.Reason != reasonBadAnnotation {
				fields = append(fields, topOf(f.At))
			}
		}
	}
	slices.Sort(fields)

	reason := xpv2.ConditionReason(strings.Join(slices.Compact(fields), ","))
	return xpv2.Condition{
		Type: referencedCondition, Status: corev1.ConditionTrue, Reason: cmp.Or(reason, reasonNone), LastTransitionTime: metav1.NewTime(now),
	}
}

// topOf cuts a path at its first list or map.
func topOf(at string) string {
	top, _, _ := strings.Cut(at, "[")
	return top
}
