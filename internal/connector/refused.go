package connector

import (
	"maps"

	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/numbers"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// A Refusal lets a resource whose spec is refused be deleted. But the spec may hold a rounded
// number, which is a neighbour's, so nothing of it may say which object that is.
type Refusal struct {
	resource resource.Terraformed
	deleting bool
	cause    error
}

// Happened reports whether the resource is let through only to be deleted.
func (r *Refusal) Happened() bool {
	return r.cause != nil
}

// Cause is what is wrong with the spec then.
func (r *Refusal) Cause() error {
	return r.cause
}

func (r *Refusal) unlessDeleting(err error) error {
	if err != nil && r.deleting {
		r.cause = err
		return nil
	}
	return err
}

// idForDeletion returns an ID that is not made of the spec.
func (r *Refusal) idForDeletion(isName bool, name string) (string, error) {
	switch known := r.resource.GetID(); {
	case isName && (name != "" || known == ""):
		return name, nil
	case known != "":
		return known, nil
	}
	return "", r.unidentifiable()
}

// checkWithoutID is for a resource that has no id, and so is found by its attributes.
func (r *Refusal) checkWithoutID() error {
	if !r.Happened() {
		return nil
	}
	status, _ := r.resource.GetObservation() // One that cannot be read identifies nothing.
	if len(status) == 0 && numbers.MayBeRounded(r.resource) {
		return r.unidentifiable()
	}
	return nil
}

func (r *Refusal) unidentifiable() error {
	return errors.Wrap(r.cause, "deletion waits, since only the spec says which object this is, and it might name another: "+
		"correct it, or leave the object at the vendor by taking Delete out of managementPolicies")
}

// dropLarge keeps the large numbers of a refused spec out of a state that is made of it.
func (r *Refusal) dropLarge(parameters map[string]any) {
	if !r.Happened() {
		return
	}
	maps.DeleteFunc(parameters, func(_ string, attribute any) bool {
		for _, v := range object.Values(attribute) {
			if _, isLarge := number.LargeText(v); isLarge {
				return true
			}
		}
		return false
	})
}
