// Package lateinit decides what a spec takes over from the vendor. The kind's own method
// does the filling. It works on whole fields at the top of forProvider.
package lateinit

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A Turn is late initialization in one reconcile.
type Turn struct {
	Resource resource.Terraformed
	// Allowed is set when the policies allow it, and the object is not being deleted.
	Allowed bool
	// Once is set in a provider from typedref new. What differs after that has created or taken
	// over the object is drift, and must not become what the spec asks for.
	Once bool
	// Traits have the author's own choices, which come before that.
	Traits fieldspec.Traits
	// Given has the attributes that the spec fills in another way, and that are never taken over.
	Given   []string
	Record  *applied.Record
	Memory  *operation.Memory
	Carried *carried.Fields
	Plugin  Plugin

	// offered is set once a read has offered to late-initialize, and filled if the spec then changed.
	offered, filled bool
}

// Begin is for the start of a read. It returns the fields that may be filled.
func (t *Turn) Begin() []object.Node {
	t.offered, t.filled = false, false
	return t.fillable()
}

// Filled reports whether the last read has changed the spec.
func (t *Turn) Filled() bool {
	return t.filled
}

// End is for a read that Terraform has planned on. It reports whether that was the only turn,
// which the record then says.
func (t *Turn) End() (wasOnly bool) {
	if !t.offered || !t.Once || t.Record.LateInitialized {
		return false
	}
	t.Record.LateInitialized = true
	return true
}

// HasTurn reports whether any field may be filled.
func (t *Turn) HasTurn() bool {
	return t.isDue("") || slices.ContainsFunc(slices.Collect(maps.Keys(t.Traits.LateInitFields)), t.isDue)
}

func (t *Turn) isDue(attribute string) bool {
	if slices.Contains(t.Given, attribute) {
		return false
	}
	if on := t.Traits.LateInitOf(attribute); on != nil {
		return t.Allowed && *on
	}
	hadItsTurn := t.Once && t.Record.LateInitialized
	return t.Allowed && !hadItsTurn
}

func (t *Turn) fields(wanted func(object.Node) bool) (found []object.Node) {
	for f := range object.Root(t.Resource).ForProvider().Fields() {
		if attributeOf(f) != "" && wanted(f) {
			found = append(found, f)
		}
	}
	return found
}

func (t *Turn) fillable() []object.Node {
	return t.fields(func(f object.Node) bool { return t.isDue(attributeOf(f)) && f.IsZero() })
}

func attributeOf(field object.Node) string {
	return field.Name(object.InTerraform)
}

// Fill runs the kind's own method, and takes back what the plugin would refuse.
func (t *Turn) Fill(ctx context.Context, state []byte) (bool, error) {
	t.offered = t.HasTurn()
	if !t.offered {
		return false, nil
	}
	unset := t.fields(object.Node.IsZero)
	changed, err := t.Resource.LateInitialize(state)
	if err != nil || !changed {
		return false, err
	}

	filled := slices.DeleteFunc(unset, object.Node.IsZero)
	var unknown []object.Node
	for _, f := range filled {
		if !t.isDue(attributeOf(f)) || slices.Contains(t.Record.Conflicting, attributeOf(f)) {
			f.Value().SetZero()
		} else {
			t.Carried.TrimLateInitialized(f)
			unknown = append(unknown, f)
		}
	}

	conflicting, err := t.conflicting(ctx, unknown)
	if err != nil {
		return false, errors.Wrap(err, "cannot validate what would be late-initialized")
	}
	t.unset(conflicting)
	t.filled = len(filled) == 0 || len(conflicting) < len(unknown)
	return t.filled, nil
}

// TakeOverZeros fills the fields whose false, 0 or "" Terraform would replace by a default. upjet
// passes over such values, so taking over an object would change it. It reports whether there were any.
func (t *Turn) TakeOverZeros(ctx context.Context, changes func(context.Context) ([]string, error)) (filled bool) {
	if !t.offered || !t.Once {
		return false
	}
	changing, _ := changes(ctx) // It is asked again before an update, which reports the error.
	initial, _ := t.Resource.GetInitParameters()
	status := object.Root(t.Resource).AtProvider()

	for _, f := range t.fillable() {
		have, goType := status.GoField(f.StructField().Name), f.Value().Type()
		isZero := goType.Kind() == reflect.Pointer && !have.IsNil() && have.Value().Type() == goType && have.Elem().IsZero()
		if isZero && slices.Contains(changing, attributeOf(f)) && initial[attributeOf(f)] == nil {
			f.Value().Set(reflect.New(goType.Elem()))
			filled = true
		}
	}
	return filled
}
