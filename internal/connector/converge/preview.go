package converge

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
)

const (
	reasonWouldUpdate  xpv2.ConditionReason = "WouldUpdate"
	reasonWouldReplace xpv2.ConditionReason = "WouldReplace"
	reasonCannotPlan   xpv2.ConditionReason = "CannotPlan"
)

// A Preview is the plan of an object that may not update.
type Preview struct {
	Configuration map[string]any
	// Forcing has those of the attributes in Changing that need a replacement.
	Changing, Forcing []string
}

// Condition says what would change. It takes the error of making the preview.
func (c Checker) Condition(p Preview, err error) xpv2.Condition {
	if err != nil {
		return c.condition(corev1.ConditionUnknown, reasonCannotPlan, "there is no telling what an update would change: "+err.Error())
	}

	switch changes := c.Changes(p.Changing, p.Configuration); {
	case len(p.Forcing) > 0:
		return c.condition(corev1.ConditionFalse, reasonWouldReplace,
			c.Describe(p.Forcing, p.Configuration)+", which needs a replacement; that would change "+changes)
	case changes != "":
		return c.condition(corev1.ConditionFalse, reasonWouldUpdate, "an update would change "+changes)
	}
	return c.condition(corev1.ConditionTrue, reasonNothingDiffers, "")
}
