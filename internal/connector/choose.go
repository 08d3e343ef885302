package connector

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/record"
)

// chooseWrite is for an object that exists.
func (c *connection) chooseWrite(ctx context.Context, o managed.ExternalObservation) (_ managed.ExternalObservation, err error) {
	c.warnOfWithheldKeys()
	if c.route.Planned() && c.lateInit.End() {
		o.ResourceLateInitialized = true
	}
	if c.route.Planned() && c.MayWrite() && o.ResourceUpToDate {
		c.Memory.Agreed = c.Digests
	}

	differs := !o.ResourceUpToDate
	o, err = c.decideReplacement(ctx, o)
	switch {
	case err != nil || !o.ResourceExists || (differs && o.ResourceUpToDate):
	case !c.Allows(xpv2.ManagementActionUpdate):
		c.preview(ctx, o)
	case c.route.Planned():
		o.ResourceUpToDate, err = c.holdsBackUpdate(ctx, o.ResourceUpToDate)
	}
	return o, err
}

// holdsBackUpdate reports whether there is to be no update now.
func (c *connection) holdsBackUpdate(ctx context.Context, upToDate bool) (bool, error) {
	if upToDate {
		c.writes.Settle(c.Resource, c.inputs)
		c.converge.Settle()
		return true, nil
	}
	if record.Read(c.Resource).Provisional {
		// The resolver is yet to see what the vendor has.
		c.writes.Guard.WakeAfter(client.ObjectKeyFromObject(c.Resource), time.Second)
		return true, nil
	}

	changing, err := c.route.Changes(ctx)
	if err != nil {
		return false, errors.Wrap(err, "cannot read the plan")
	}
	c.changing = append([]string{}, changing...)
	if err := c.checkNotSent(); err != nil {
		return false, err
	}
	return c.converge.HoldsBack(c.inputs, c.changing, c.Sent), nil
}
