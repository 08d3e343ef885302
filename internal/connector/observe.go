package connector

import (
	"cmp"
	"context"
	"maps"
	"reflect"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/secrets"
	"github.com/typedref/typedref/internal/object"
)

// Observe implements managed.ExternalClient.
func (c *connection) Observe(ctx context.Context, mg xpresource.Managed) (managed.ExternalObservation, error) {
	if err := c.writes.ReportLast(mg, c.inputs); err != nil {
		return managed.ExternalObservation{}, err
	}

	before := maps.Clone(mg.GetAnnotations())
	// A new name wakes the object. Some plugins make one in each read, which would then never end.
	name := meta.GetExternalName(mg)
	c.keepsName = c.Memory.Renamed
	o, err := c.observe(ctx)
	c.keepsName, c.Memory.Renamed = false, name != "" && name != meta.GetExternalName(mg)

	if c.found && !c.ledger.inherited && !c.Deleting {
		c.updateRecord(o, err)
	}
	// The reconciler saves the object when it late-initializes or creates. Otherwise
	// it would drop the annotations, and with them perhaps the external name.
	saves := o.ResourceLateInitialized && c.lateInit.Allowed
	if err != nil || (o.ResourceExists && !saves) {
		err = cmp.Or(c.ledger.saveAnnotations(ctx, before), err)
	}
	if err != nil {
		return managed.ExternalObservation{}, c.hidden.Error(err)
	}
	return o, nil
}

func (c *connection) observe(ctx context.Context) (managed.ExternalObservation, error) {
	o, err := c.read(ctx)
	if c.Deleting {
		return o, cmp.Or(err, c.ledger.checkCreation(o.ResourceExists))
	}
	if stopped := (inheritance{c.Job}).check(o, err); stopped != nil {
		return o, stopped
	}

	// upjet plans before it late-initializes, so its update would undo what the spec has just taken over.
	differs, filled := o.ResourceExists && !o.ResourceUpToDate, c.lateInit.Filled()
	again := differs && (filled || c.Secrets.KeptMoved())
	if differs && c.lateInit.TakeOverZeros(ctx, c.route.Changes) {
		again, o.ResourceLateInitialized = true, true
	}
	if err == nil && !o.ResourceExists && hasInitialEmpties(c.Resource) {
		again, c.creating = true, true
	}
	mayConflict := differs || (err != nil && c.habits.ValidatesOnRead)
	if !filled && mayConflict && c.lateInit.DropConflicting(ctx) {
		again, o.ResourceLateInitialized = true, true
	}
	if again {
		o, err = c.readAgain(ctx, o)
	}
	if err != nil {
		return o, c.explainReplacement(ctx, err)
	}

	if err := c.ledger.checkCreation(o.ResourceExists); err != nil {
		return o, err
	}
	switch {
	case o.ResourceExists:
		return c.chooseWrite(ctx, o)
	case !c.Allows(xpv2.ManagementActionCreate):
		return o, c.notFound()
	}
	return o, c.Secrets.NeededToCreate()
}

func hasInitialEmpties(tr resource.Terraformed) bool {
	initial, _ := tr.GetInitParameters() // Connect has reported any error.
	return object.Root(tr).InitProvider().AddEmpties(initial, object.InTerraform)
}

// read fails when the vendor holds a number that the spec would take over and
// cannot hold, which keeps the reconciler from saving the spec and from updating.
// Any other such number is only left out of status.
func (c *connection) read(ctx context.Context) (managed.ExternalObservation, error) {
	c.found = false
	c.inbound.Reset()
	unset := c.lateInit.Begin()

	c.private.show(c.Resource)
	o, err := c.client.Observe(ctx, observed{
		Terraformed:    c.Resource,
		found:          &c.found,
		lateInitialize: func(state []byte) (bool, error) { return c.lateInit.Fill(ctx, c.Escapes.asWritten(state)) },
	})
	c.hideState()
	c.private.hide(c.Resource)
	if err != nil || c.Deleting {
		return o, err
	}

	secrets.DropRemoved(o.ConnectionDetails)
	if !c.Numbers {
		return o, nil
	}
	if err := cmp.Or(c.inbound.CheckTakenOver(unset), c.outbound.CheckLateInitialized(c.Resource)); err != nil {
		return managed.ExternalObservation{}, err
	}
	c.inbound.Report(c.Resource, c.Config.Name, c.hidden)
	return o, nil
}

func (c *connection) readAgain(ctx context.Context, first managed.ExternalObservation) (managed.ExternalObservation, error) {
	if err := c.connect(ctx); err != nil {
		return first, err
	}
	o, err := c.read(ctx)
	o.ResourceLateInitialized = o.ResourceLateInitialized || first.ResourceLateInitialized
	return o, err
}

// updateRecord counts the secrets as sent once nothing differs, and when there is no telling what was.
func (c *connection) updateRecord(o managed.ExternalObservation, err error) {
	l, memory := c.ledger, c.ledger.memory
	compared := c.route.Planned() && c.Allows(xpv2.ManagementActionUpdate)
	inSync := err == nil && compared && o.ResourceUpToDate && c.changing == nil
	if inSync || !c.Secrets.HasUnsent() {
		memory.Secrets = c.Secrets.Next()
	}
	if memory.Secrets != nil {
		l.Secrets = memory.Secrets
	}
	if err != nil {
		// The spec is not saved after an error, so late initialization is yet to have its turn.
		l.LateInitialized = memory.Record != nil && memory.Record.LateInitialized
	}
	l.annotate()
}

// observed is the resource as the route's Observe gets it.
type observed struct {
	resource.Terraformed
	found          *bool
	lateInitialize func(state []byte) (bool, error)
}

func (o observed) LateInitialize(state []byte) (bool, error) {
	return o.lateInitialize(state)
}

// SetObservation replaces each field. Decoding alone would keep the keys that a map has lost.
func (o observed) SetObservation(state map[string]any) error {
	*o.found = true
	status := object.Root(o.Terraformed).AtProvider()
	if status.Value().Kind() != reflect.Struct {
		return o.Terraformed.SetObservation(state)
	}

	before := reflect.ValueOf(status.Value().Interface())
	for f := range status.Fields() {
		if _, given := state[f.Name(object.InTerraform)]; given {
			f.Value().SetZero()
		}
	}
	err := o.Terraformed.SetObservation(state)
	if err != nil {
		status.Value().Set(before)
	}
	return err
}
