// Package converge says how a spec and the vendor differ, and keeps an update that
// has no effect from being sent in a loop.
package converge

import (
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/guard"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/text/spell"
)

// conditionType is False while the vendor has another value than the spec, and no update is about to mend that.
const conditionType xpv2.ConditionType = "Converged"

const (
	reasonNoEffect       xpv2.ConditionReason = "UpdateHasNoEffect"
	reasonNotEmptied     xpv2.ConditionReason = "NotEmptied"
	reasonNothingDiffers xpv2.ConditionReason = "NothingDiffers"
)

// A Checker is for one reconcile.
type Checker struct {
	Resource resource.Terraformed
	// Blank has the resource's type, since Describe may run while the resource is written.
	Blank   object.Node
	Carried *carried.Fields
	Hidden  *redact.Set
	Guard   *guard.Guard
	Memory  *operation.Memory
	// State is the route's.
	State func() (map[string]any, error)
	// Planned, if the route can tell, returns the attributes of its last plan.
	Planned func() map[string]any
	// Unsent has the places whose Secrets hold other than was last sent.
	Unsent []object.Path
}

// HoldsBack reports whether an update of some attributes is to wait, since it has just been made to no effect.
func (c Checker) HoldsBack(inputs string, changing []string, sent map[string]any) bool {
	if !c.Memory.Updates.Repeats(inputs, changing) {
		return false
	}
	c.set(corev1.ConditionFalse, reasonNoEffect, "an update succeeded, and yet "+c.Describe(changing, sent)+
		": write the value as the vendor keeps it, or remove the field; until then, the update is repeated once a poll")

	pause, early := c.Memory.Updates.Wait()
	if pause > 0 && early {
		c.Guard.WakeAfter(client.ObjectKeyFromObject(c.Resource), pause)
	}
	return pause > 0
}

// Settle is for an object in which Terraform finds nothing to change.
func (c Checker) Settle() {
	last := c.Resource.GetCondition(conditionType)
	c.Memory.Updates = operation.Updates{}
	var ignored []string
	for _, e := range Unemptied(c.Resource) {
		if e.certain {
			ignored = append(ignored, e.String())
		}
	}

	switch {
	case len(ignored) > 0:
		c.set(corev1.ConditionFalse, reasonNotEmptied, strings.Join(spell.Few(ignored), "; ")+
			": the Terraform provider takes an empty value there for one that is not set; empty it at the vendor, or give it an element")
	case last.Reason != "" && last.Status != corev1.ConditionTrue:
		c.set(corev1.ConditionTrue, reasonNothingDiffers, "")
	}
}

func (c Checker) set(status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	c.Resource.SetConditions(c.condition(status, reason, message))
}

func (c Checker) condition(status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) xpv2.Condition {
	return xpv2.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: c.Hidden.Text(message), LastTransitionTime: metav1.Now(),
	}
}
