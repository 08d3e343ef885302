package numbers

import (
	"context"
	"slices"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	ujconversion "github.com/crossplane/upjet/v2/pkg/config/conversion"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// Floats is a live schema, which tells floats from integers.
type Floats interface {
	IsFloat(attribute string) bool
	// Check refuses an integer that a float attribute would round.
	Check(parameters map[string]any) error
}

func float64Fix(attribute string) string {
	return "the field is a float64, which holds integers only below 2^53; use a smaller number, " +
		"or have the provider's author set the type of " + attribute + " to int64, or to float64 if it is no integer"
}

// Outbound checks a spec on its way to Terraform.
type Outbound struct {
	Kube    client.Client
	Config  *config.Resource
	Carried *carried.Fields
	// Floats may be nil.
	Floats Floats
}

// Check refuses every number that would be rounded before upjet hands the
// parameters to our conversions.
func (o Outbound) Check(ctx context.Context, tr resource.Terraformed) error {
	accepted, err := checkSpec(ctx, o.Kube, tr, o.isFloat)
	if err != nil {
		return err
	}

	for _, get := range []func() (map[string]any, error){tr.GetParameters, tr.GetInitParameters} {
		parameters, err := get()
		if err != nil {
			return errors.Wrap(err, "cannot get parameters")
		}
		if err := o.Carried.Check(parameters); err != nil {
			return err
		}
		if at, value, found := firstLargeFloat(parameters, accepted...); found {
			return errors.Errorf("%s: about %s cannot be sent exactly: it is past the range of an int64, "+
				"or this kind's GetParameters and GetInitParameters do not decode with exactjson.Unmarshal; "+
				"use a number below 2^53, or have the provider's author regenerate them", at, value)
		}
	}
	return o.checkConversionAnnotation(tr)
}

// CheckLateInitialized refuses a large number that the spec has just taken over.
func (o Outbound) CheckLateInitialized(mg xpresource.Managed) error {
	doubtful := slices.DeleteFunc(largeFloats(mg), o.isFloat)
	if len(doubtful) == 0 {
		return nil
	}
	f := doubtful[0]
	return errors.Errorf("%s: the vendor's value, about %s, cannot be late-initialized exactly: %s",
		f.at, number.Format(f.value), float64Fix(f.attribute))
}

// isFloat reports whether the author or a live schema says that a field is a float.
func (o Outbound) isFloat(f largeFloat) bool {
	return o.Carried.IsFloat(f.attribute) || (o.Floats != nil && o.Floats.IsFloat(f.attribute))
}

// checkConversionAnnotation covers fields that the reconciled API version
// lacks. upjet keeps them in an annotation, and reads it through float64.
func (o Outbound) checkConversionAnnotation(mg xpresource.Managed) error {
	if o.Config.ControllerReconcileVersion == o.Config.Version { //nolint:staticcheck // upjet still goes by it.
		return nil
	}
	// Its keys are whole paths. upjet reports a broken one.
	fields, _ := number.Decode[map[string]any]([]byte(mg.GetAnnotations()[ujconversion.AnnotationKey]))
	for at, v := range object.Values(fields) {
		if text, isLarge := number.LargeText(v); isLarge {
			field, _ := object.ParseFieldPath(at[0].Name())
			return errors.Errorf("%s: %s cannot be carried exactly: the API version that the provider reconciles lacks the field; "+
				"use a number below 2^53, or have the provider's author reconcile version %s", field.Then(at[1:]...), text, o.Config.Version)
		}
	}
	return nil
}

// firstLargeFloat finds a number that has been through a float64 and may have been rounded.
func firstLargeFloat(m map[string]any, except ...float64) (at object.Path, value string, found bool) {
	for at, v := range object.Values(m) {
		if f, ok := v.(float64); ok && number.Large(f) && !slices.Contains(except, f) {
			return at, number.Format(f), true
		}
	}
	return nil, "", false
}
