package inprocess

import (
	"cmp"
	"context"
	"math/big"
	"regexp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/object"
)

// A reader is upjet's Framework client, with words for the states that it cannot take.
type reader struct {
	managed.ExternalClient
	route *framework
}

func (r reader) Observe(ctx context.Context, mg xpresource.Managed) (managed.ExternalObservation, error) {
	o, err := r.ExternalClient.Observe(ctx, mg)
	if err == nil {
		return o, nil
	}
	refused := cmp.Or(r.pastInt64(err), retyped(err))
	if refused != nil && r.route.job.Deleting {
		// The read has found the resource, and Delete needs no more.
		return managed.ExternalObservation{ResourceExists: true}, nil
	}
	return o, cmp.Or(refused, err)
}

var undiffable = regexp.MustCompile(`cannot compare prior state and plan: AttributeName\("([^"]*)"\)`)

// retyped explains upjet's failure to compare two values of a dynamic field. Its
// own error shows them, though they may be sensitive. Otherwise it returns nil.
func retyped(err error) error {
	m := undiffable.FindStringSubmatch(err.Error())
	if m == nil {
		return nil
	}
	return errors.Errorf("%s: a dynamic value has another type than at the vendor, and upjet's Plugin Framework client "+
		"cannot compare the two; keep the type, or delete the resource and create it anew", m[1])
}

// pastInt64 names the field when err is upjet's refusal of an integer that an
// int64 cannot hold. Otherwise it returns nil.
func (r reader) pastInt64(err error) (named error) {
	raw := r.route.tracker.GetFrameworkTFState()
	if raw == nil || !strings.Contains(err.Error(), "cannot be represented as a 64-bit integer") {
		return nil
	}
	state, _ := raw.Unmarshal(r.route.t) // upjet has just done the same.
	_ = tftypes.Walk(state, func(path *tftypes.AttributePath, v tftypes.Value) (bool, error) {
		var n big.Float
		isNumber := v.As(&n) == nil
		if _, accuracy := n.Int64(); isNumber && n.IsInt() && accuracy != big.Exact {
			at, value := r.route.job.Carried.Shown(namesOf(path), n.Text('f', 0))
			named = errors.Errorf("%s: the vendor's value %s cannot be stored exactly: upjet reads a Framework number as an int64; "+
				"use a number in that range", at, value)
		}
		return true, nil
	})
	return named
}

func namesOf(path *tftypes.AttributePath) (names object.Path) {
	for _, step := range path.Steps() {
		if name, ok := step.(tftypes.AttributeName); ok {
			names = append(names, object.Field(string(name)))
		}
	}
	return names
}
