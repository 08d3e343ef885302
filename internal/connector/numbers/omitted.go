package numbers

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

	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// completeCondition is False while one of the vendor's values is left out.
const completeCondition xpv2.ConditionType = "ValuesComplete"

const (
	reasonLeftOut        xpv2.ConditionReason = "ValueLeftOut"
	reasonNothingLeftOut xpv2.ConditionReason = "NothingLeftOut"
)

// CheckTakenOver refuses a number that one of some unset fields would have taken over.
// Without it there, the next update could unset it at the vendor.
func (in *Inbound) CheckTakenOver(unset []object.Node) error {
	for _, o := range in.omitted {
		if slices.ContainsFunc(unset, o.hasTwinIn) {
			return errors.Errorf("%s: the vendor's value %s cannot be stored exactly: %s", o.path(), o.text, o.fix())
		}
	}
	for _, f := range unset {
		if slices.Contains(in.untyped, f.Name(object.InTerraform)) && !f.IsZero() {
			return errors.Errorf("%s: the vendor's value has an integer past int64, which would be late-initialized as a string: "+
				"set the field yourself, or take LateInitialize out of managementPolicies", f.Path(object.InManifest))
		}
	}
	return nil
}

// Report says what was left out. A condition changes only when that does, where
// an event would come with every reconcile.
func (in *Inbound) Report(mg xpresource.Managed, resourceName string, hidden *redact.Set) {
	var notices []string
	if in.detailsRefused != nil {
		notices = append(notices, "the additional connection details are left out: "+in.detailsRefused.Error())
	}
	for _, o := range in.omitted {
		notices = append(notices, o.notice(resourceName))
	}

	condition := xpv2.Condition{Type: completeCondition, LastTransitionTime: metav1.Now()}
	switch {
	case len(notices) > 0:
		condition.Status, condition.Reason = corev1.ConditionFalse, reasonLeftOut
		condition.Message = hidden.Text(strings.Join(spell.Few(notices), "\n"))
	case in.fitted && mg.GetCondition(completeCondition).Status == corev1.ConditionFalse:
		condition.Status, condition.Reason = corev1.ConditionTrue, reasonNothingLeftOut
	default:
		return
	}
	mg.SetConditions(condition)
}

func (o omission) path() object.Path {
	return o.field.Path(object.InManifest)
}

func (o omission) attribute() string {
	return o.field.Path(object.InTerraform).Attribute()
}

func (o omission) isInt64() bool {
	return o.field.Elem().Kind() == reflect.Int64
}

// hasTwinIn reports whether a field of forProvider has the number's field too, or is it.
func (o omission) hasTwinIn(field object.Node) bool {
	at, top := o.path(), field.Path(object.InManifest).InStatus()
	return at.HasPrefix(top) && field.At(at[len(top):]).Kind() != object.None
}

func (o omission) fix() string {
	switch {
	case number.LosesDigits(o.text):
		return "it has more digits than Kubernetes keeps; set the field yourself, or take LateInitialize out of managementPolicies"
	case o.isInt64():
		return "the field is an int64; use a whole number in that range, or have the provider's author set the type of " +
			o.attribute() + " to " + o.betterType()
	}
	return float64Fix(o.attribute())
}

func (o omission) notice(resourceName string) string {
	leftOut := fmt.Sprintf("%s: the vendor's value %s is left out", o.path(), o.text)
	if number.LosesDigits(o.text) {
		return leftOut + ", since it has more digits than Kubernetes keeps"
	}
	goType := "a float64"
	if o.isInt64() {
		goType = "an int64"
	}
	return fmt.Sprintf("%s, since the field is %s; to show it, have the provider's author set the type of %s in %s to %s",
		leftOut, goType, o.attribute(), resourceName, o.betterType())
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
