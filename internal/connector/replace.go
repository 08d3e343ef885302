package connector

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/live/record"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// replaceAnnotation says whether a change that needs it may delete the object and create it again.
const replaceAnnotation = "typedref.github.io/replace"

// decideReplacement is for an object that has been planned. It has the reconciler take one that is to
// be replaced for absent, so that the replacement is recorded as any creation is.
func (c *connection) decideReplacement(ctx context.Context, o managed.ExternalObservation) (managed.ExternalObservation, error) {
	planner, canReplace := c.route.(Planner)
	if !canReplace || len(planner.NeedsReplacement()) == 0 {
		return o, nil
	}
	c.notReplaced = c.whyNotReplace(planner)
	switch {
	case c.notReplaced != "" || record.Read(c.Resource).Provisional:
		return o, nil
	case o.ResourceLateInitialized:
		// Saving the object brings another reconcile.
		o.ResourceUpToDate, c.changing = true, planner.NeedsReplacement()
		return o, nil
	}

	if err := c.Secrets.NeededToCreate(); err != nil {
		return o, errors.Wrap(err, "the object is to be replaced, and could not be created again")
	}
	if hasInitialEmpties(c.Resource) {
		c.creating = true
		if _, err := c.readAgain(ctx, o); err != nil {
			return o, err
		}
	}
	c.replacing = planner.NeedsReplacement()
	if len(c.replacing) > 0 {
		o.ResourceExists = false
		// Crossplane would take the absence, soon after a creation, for a vendor that is slow to show it.
		meta.RemoveAnnotations(c.Resource, meta.AnnotationKeyExternalCreateSucceeded)
	}
	return o, nil
}

// whyNotReplace goes on from a refusal, and is empty when there is none.
func (c *connection) whyNotReplace(planner Planner) string {
	const annotate = `: undo it, or set the annotation ` + replaceAnnotation + ` to "true" to have the object deleted and created again`
	wish, isSet := c.Resource.GetAnnotations()[replaceAnnotation]
	// A kind's default spares an object that has never agreed with its spec: that is an import, or an upgrade.
	byDefault := !isSet && fieldspec.Replaces(c.Config) && c.Memory.Agreed != nil
	switch {
	case isSet && wish != "true" && wish != "false":
		return fmt.Sprintf(`, and the annotation %s is %.40q: set it to "true" or "false"`, replaceAnnotation, wish)
	case wish != "true" && !byDefault:
		return annotate
	case !c.Allows(xpv2.ManagementActionCreate) || !c.Allows(xpv2.ManagementActionDelete):
		return ", which the policies do not allow: undo it, or have both Create and Delete in managementPolicies"
	case planner.WasJustReplaced() && !c.Secrets.HasUnsent():
		return ", which has just been done to no effect: write the value as the vendor keeps it"
	}
	return ""
}

// explainReplacement names the fields when err refuses a replacement, and returns any other as it is.
func (c *connection) explainReplacement(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	forcing := c.route.Forcing(ctx, err)
	if len(forcing) == 0 {
		return err
	}

	c.ledger.memory.Forcing = forcing
	fix := c.notReplaced
	if fix == "" {
		fix = ", which the provider does not do: undo it, or delete this object and create it again"
	}
	return errors.Errorf("%s, and such a change requires replacing the resource%s", c.converge.Describe(forcing, c.Sent), fix)
}
