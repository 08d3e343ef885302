package numbers

import (
	"context"
	"reflect"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// CheckUnrounded refuses a spec in which a float64 field has been rounded. It has no
// schema, and so lets a large number pass that is intact.
func CheckUnrounded(ctx context.Context, kube client.Client, mg xpresource.Managed) error {
	_, err := checkSpec(ctx, kube, mg, func(largeFloat) bool { return true })
	return err
}

// MayBeRounded reports whether a float64 field of the spec is large.
func MayBeRounded(mg xpresource.Managed) bool {
	return len(largeFloats(mg)) > 0
}

// checkSpec refuses each large float64 of the spec, unless it is the very number
// that is stored and its field is a true float. It returns those.
func checkSpec(ctx context.Context, kube client.Client, mg xpresource.Managed, isFloat func(largeFloat) bool) ([]float64, error) {
	floats := largeFloats(mg)
	if len(floats) == 0 {
		return nil, nil
	}

	var accepted []float64
	whole := stored(ctx, kube, mg)
	for _, f := range floats {
		v := f.at.Get(whole)
		digits, known := number.Text(v)
		if known && digits == number.Format(f.value) && isFloat(f) {
			accepted = append(accepted, f.value)
			continue
		}
		if _, isInt := v.(int64); !isInt {
			digits = "about " + number.Format(f.value)
		}
		return nil, errors.Errorf("%s: %s cannot be sent exactly: %s", f.at, digits, float64Fix(f.attribute))
	}
	return accepted, nil
}

// stored asks the API server for the digits that decoding has lost. It returns nil when they cannot be had.
func stored(ctx context.Context, kube client.Client, mg xpresource.Managed) map[string]any {
	u := &unstructured.Unstructured{}
	gvk, err := kube.GroupVersionKindFor(mg)
	u.SetGroupVersionKind(gvk)
	if err != nil || kube.Get(ctx, client.ObjectKeyFromObject(mg), u) != nil || u.GetGeneration() != mg.GetGeneration() {
		return nil
	}
	return u.Object
}

// A largeFloat is a float64 field that may hold a rounded integer.
type largeFloat struct {
	// at is the manifest's, and attribute Terraform's.
	at        object.Path
	attribute string
	value     float64
}

func largeFloats(mg xpresource.Managed) (found []largeFloat) {
	root := object.Root(mg)
	for _, part := range []object.Node{root.ForProvider(), root.InitProvider()} {
		for n := range part.All() {
			if v := n.Elem(); v.Kind() == reflect.Float64 && number.Large(v.Float()) {
				found = append(found, largeFloat{n.Path(object.InManifest), n.Path(object.InTerraform).Attribute(), v.Float()})
			}
		}
	}
	return found
}
