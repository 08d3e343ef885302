package connector

import (
	"context"
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/converge"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/live/record"
)

// preview says in a condition what would change, for an object that exists and may not update.
func (c *connection) preview(ctx context.Context, o managed.ExternalObservation) {
	planner, isPlanner := c.route.(Planner)
	switch {
	case c.MayWrite() && c.route.Planned():
		c.Resource.SetConditions(c.converge.Condition(c.planned(ctx, o.ResourceUpToDate)))
	case !c.MayWrite() && isPlanner:
		c.previewTakeover(ctx, planner)
	}
}

func (c *connection) planned(ctx context.Context, upToDate bool) (p converge.Preview, err error) {
	if upToDate {
		return p, nil
	}
	if planner, isPlanner := c.route.(Planner); isPlanner {
		p.Forcing = planner.NeedsReplacement()
	}
	p.Configuration = c.Sent
	p.Changing, err = c.route.Changes(ctx)
	return p, err
}

// previewTakeover asks the plugin only when the spec or the vendor has changed.
func (c *connection) previewTakeover(ctx context.Context, planner Planner) {
	status, _ := c.Resource.GetObservation() // It has just been set.
	state := c.LateInitState(status)
	inputs := record.Digest(c.inputs, string(state))

	if c.Memory.Preview.Inputs != inputs {
		p, err := c.takeover(ctx, planner, state)
		c.Memory.Preview = operation.Preview{Condition: c.converge.Condition(p, err)}
		if err == nil {
			c.Memory.Preview.Inputs = inputs
		}
	}
	c.Resource.SetConditions(c.Memory.Preview.Condition)
}

// takeover plans on a copy that is late-initialized as the object would be, were it allowed all.
func (c *connection) takeover(ctx context.Context, planner Planner, state json.RawMessage) (p converge.Preview, err error) {
	taken := c.Resource.DeepCopyObject().(resource.Terraformed)
	turn, plugin := *c.lateInit, validator{c.Job, taken}
	turn.Resource, turn.Allowed, turn.Record, turn.Plugin = taken, true, new(c.ledger.Record), plugin
	plan := func() {
		_, p.Configuration, err = plugin.Configuration()
		if err == nil {
			p.Changing, p.Forcing, err = planner.Preview(ctx, p.Configuration)
		}
	}

	if _, err := turn.Fill(ctx, c.Escapes.asWritten(state)); err != nil {
		return p, err
	}
	plan()
	if err == nil && turn.TakeOverZeros(ctx, func(context.Context) ([]string, error) { return p.Changing, nil }) {
		plan()
	}
	return p, err
}
