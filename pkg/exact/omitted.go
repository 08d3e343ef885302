package exact

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// completeCondition is False while one of the vendor's values is left out.
const completeCondition xpv2.ConditionType = "ValuesComplete"

// maxNotices keeps a list of blocks from making a condition as long as itself.
const maxNotices = 5

// checkInbound refuses a number that the spec would have taken over, and reports the others.
// Without it there, the next update could unset it at the vendor.
func (c *connection) checkInbound(unset []specField) error {
	if !c.hooks.Numbers {
		return nil
	}
	for _, o := range c.omitted {
		if slices.ContainsFunc(unset, func(f specField) bool { return f.Name == o.spec }) {
			fix := float64Fix(o.attribute)
			if number.LosesDigits(o.text) {
				fix = "it has more digits than Kubernetes keeps; set the field yourself, or take LateInitialize out of managementPolicies"
			} else if o.kind == reflect.Int64 {
				fix = "the field is an int64; use a whole number in that range, or have the provider's author set the type of " +
					o.attribute + " to " + o.betterType()
			}
			return errors.Errorf("status.atProvider.%s: the vendor's value %s cannot be stored exactly: %s", o.path, o.text, fix)
		}
	}
	for _, f := range unset {
		if slices.Contains(c.untyped, f.attribute()) && !f.value.IsZero() {
			return errors.Errorf("%s.%s: the vendor's value has an integer past int64, which would be late-initialized as a string: "+
				"set the field yourself, or take LateInitialize out of managementPolicies", forProvider, tagName(f.StructField, "json"))
		}
	}
	if doubtful := slices.DeleteFunc(largeFloatsInSpec(c.resource), c.isFloat); len(doubtful) > 0 {
		f := doubtful[0]
		return errors.Errorf("%s: the vendor's value, about %s, cannot be late-initialized exactly: %s",
			f.path, number.Format(f.value), float64Fix(f.attribute))
	}
	c.report(c.resource)
	return nil
}

func atMost(notices []string) []string {
	if len(notices) <= maxNotices {
		return notices
	}
	return append(notices[:maxNotices], fmt.Sprintf("and %d more", len(notices)-maxNotices))
}

// report says what was left out. A condition changes only when that does, where
// an event would come with every reconcile.
func (c *connection) report(mg xpresource.Managed) {
	var notices []string
	if c.detailsRefused != nil {
		notices = append(notices, "the additional connection details are left out: "+c.detailsRefused.Error())
	}
	for _, o := range c.omitted {
		notices = append(notices, o.notice(c.config.Name))
	}
	condition := xpv2.Condition{
		Type: completeCondition, Status: corev1.ConditionFalse, Reason: "ValueLeftOut",
		Message: c.hidden.Text(strings.Join(atMost(notices), "\n")), LastTransitionTime: metav1.Now(),
	}
	if len(notices) == 0 {
		if !c.fitted || mg.GetCondition(completeCondition).Status != corev1.ConditionFalse {
			return
		}
		condition.Status, condition.Reason = corev1.ConditionTrue, "NothingLeftOut"
	}
	mg.SetConditions(condition)
}

func (o omission) notice(resource string) string {
	if number.LosesDigits(o.text) {
		return fmt.Sprintf("status.atProvider.%s: the vendor's value %s is left out, since it has more digits than Kubernetes keeps", o.path, o.text)
	}
	goType := "a float64"
	if o.kind == reflect.Int64 {
		goType = "an int64"
	}
	return fmt.Sprintf("status.atProvider.%s: the vendor's value %s is left out, since the field is %s; to show it, have the provider's author set the type of %s in %s to %s",
		o.path, o.text, goType, o.attribute, resource, o.betterType())
}

// betterType is the type with which the field would hold the number.
func (o omission) betterType() string {
	switch _, err := number.Int64(o.text); {
	case err == nil:
		return fieldspec.TypeInt64
	case number.IsInteger(o.text):
		return fieldspec.TypeJSON
	}
	return fieldspec.TypeFloat64
}
