// Package converge says how a spec and the vendor differ, and keeps an update that
// has no effect from being sent in a loop.
package converge

import (
	"fmt"
	"slices"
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
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/internal/text/spell"
)

// conditionType is False while the vendor keeps another value than it is given.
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
	case c.Resource.GetCondition(conditionType).Status == corev1.ConditionFalse:
		c.set(corev1.ConditionTrue, reasonNothingDiffers, "")
	}
}

func (c Checker) set(status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	c.Resource.SetConditions(xpv2.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: c.Hidden.Text(message), LastTransitionTime: metav1.Now(),
	})
}

// Describe says how a configuration and the state differ in some attributes.
func (c Checker) Describe(attributes []string, sent map[string]any) string {
	state, _ := c.State() // It has just been read.
	var parts []string
	for _, name := range attributes {
		at, s := object.Path{object.Field(name)}, c.Carried.Schema(name)
		want, have := c.Carried.FromConfiguration(sent[name], s), c.Carried.FromState(state[name], s)
		differences := tfvalue.Differences(at, want, have, s)
		if len(differences) == 0 {
			differences = []tfvalue.Difference{{Path: at, Want: want, Have: have}}
		}
		for _, d := range differences {
			parts = append(parts, c.describeOne(d))
		}
	}

	if len(parts) == 0 {
		return "Terraform plans a change in which it names no field"
	}
	return strings.Join(spell.Few(slices.Compact(parts)), "; ")
}

func (c Checker) describeOne(d tfvalue.Difference) string {
	at, sensitive := c.Carried.SecretAround(d.Path)
	field, _ := carried.Locate(c.Blank.ForProvider(), at)
	if sensitive {
		return field.String() + " differs from the vendor's (neither is shown)"
	}

	// Before they are cut short, since half a secret would not be recognized.
	want, have := template.MapText(d.Want, c.Hidden.Text), template.MapText(d.Have, c.Hidden.Text)
	if want == nil {
		return fmt.Sprintf("%s is not set where the vendor has %s", field, spell.Brief(have))
	}
	return fmt.Sprintf("%s is %s where the vendor has %s", field, spell.Brief(want), spell.Brief(have))
}
