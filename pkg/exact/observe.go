package exact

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
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
)

// reading is what one read of the vendor has shown.
type reading struct {
	// found is set once status has been filled.
	found bool
	// fitted is set once fit has seen a state, and the next two say what it did.
	fitted  bool
	omitted []omission
	removed []removal
	// rounded has the vendor's digits for each fraction that a float64 does not hold.
	rounded map[float64]string
	// untyped has the attributes with a dynamic value that the spec could hold only as a string.
	untyped []string
	// detailsRefused is set when an author's function could not take a number.
	detailsRefused error
	// offered is set once upjet has offered to late-initialize, and filled if the spec then changed.
	offered, filled bool
}

// Observe implements managed.ExternalClient.
func (c *connection) Observe(ctx context.Context, mg xpresource.Managed) (managed.ExternalObservation, error) {
	if err := c.reportLastWrite(); err != nil {
		return managed.ExternalObservation{}, err
	}

	before := maps.Clone(mg.GetAnnotations())
	o, err := c.observe(ctx)
	if c.found && !c.inherited && !c.deleting {
		c.updateRecord(o, err)
	}
	// The reconciler saves the object when it late-initializes or creates. Otherwise
	// it would drop the annotations, and with them perhaps the external name.
	saves := o.ResourceLateInitialized && c.may(xpv2.ManagementActionLateInitialize) && !c.deleting
	if err != nil || (o.ResourceExists && !saves) {
		err = cmp.Or(c.saveAnnotations(ctx, before), err)
	}
	if err != nil {
		return managed.ExternalObservation{}, c.hidden.Error(err)
	}
	return o, nil
}

func (c *connection) observe(ctx context.Context) (managed.ExternalObservation, error) {
	o, err := c.read(ctx)
	if c.deleting {
		return o, cmp.Or(err, c.checkCreation(o))
	}
	if stopped := c.checkInherited(o, err); stopped != nil {
		return o, stopped
	}

	// upjet plans before it late-initializes, so its update would undo what the spec has just taken over.
	differs := o.ResourceExists && !o.ResourceUpToDate
	again := differs && (c.filled || c.keptSecretsMoved())
	if differs && c.takeOverZeros(ctx) {
		again, o.ResourceLateInitialized = true, true
	}
	if err == nil && !o.ResourceExists && c.hasInitialEmpties() {
		again, c.creating = true, true
	}
	if !c.filled && (differs || (err != nil && c.workspace != nil)) && c.dropConflicting(ctx) {
		again, o.ResourceLateInitialized = true, true
	}
	if again {
		o, err = c.readAgain(ctx, o)
	}
	if err != nil {
		return o, c.explainReplacement(ctx, err)
	}

	if err := c.checkCreation(o); err != nil {
		return o, err
	}
	if !o.ResourceExists {
		return o, c.secrets.neededToCreate
	}
	if c.offered && c.fromNew && c.route.planned() {
		c.record.LateInitialized, o.ResourceLateInitialized = true, true
	}
	return c.converge(ctx, o)
}

// read fails when the vendor holds a number that the spec would take over and
// cannot hold, which keeps the reconciler from saving the spec and from updating.
// Any other such number is only left out of status.
func (c *connection) read(ctx context.Context) (managed.ExternalObservation, error) {
	c.reading = reading{}
	unset := c.lateInitializable()
	c.showPrivate(c.resource)
	o, err := c.client.Observe(ctx, observed{c.resource, c, func(state []byte) (bool, error) { return c.lateInitialize(ctx, state) }})
	c.hideState()
	c.hidePrivate(c.resource)
	if err != nil && c.explain != nil {
		refused := c.explain(err)
		if refused != nil && c.deleting {
			// The read has found the resource, and Delete needs no more.
			return managed.ExternalObservation{ResourceExists: true}, nil
		}
		err = cmp.Or(refused, err)
	}
	if err != nil || c.deleting {
		return o, err
	}

	maps.DeleteFunc(o.ConnectionDetails, func(_ string, value []byte) bool { return string(value) == removedSecret })
	if err := c.checkInbound(unset); err != nil {
		return managed.ExternalObservation{}, err
	}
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

// observed is the resource as upjet's Observe gets it.
type observed struct {
	resource.Terraformed
	c              *connection
	lateInitialize func(state []byte) (bool, error)
}

func (o observed) LateInitialize(state []byte) (bool, error) {
	return o.lateInitialize(state)
}

// SetObservation replaces each field. Decoding alone would keep the keys that a map has lost.
func (o observed) SetObservation(state map[string]any) error {
	o.c.found = true
	status := field(o.Terraformed, "Status", "AtProvider")
	if status.Kind() != reflect.Struct {
		return o.Terraformed.SetObservation(state)
	}
	before := reflect.ValueOf(status.Interface())
	for f, value := range status.Fields() {
		if _, given := state[tagName(f, "tf")]; given {
			value.SetZero()
		}
	}
	err := o.Terraformed.SetObservation(state)
	if err != nil {
		status.Set(before)
	}
	return err
}

// forUpjet returns the client for upjet's connector.
func (c *connection) forUpjet() client.Client {
	return upjetsClient{c.secrets.reads}
}

type upjetsClient struct {
	client.Client
}

// Update is called only to save annotations, which Observe does on every path.
func (upjetsClient) Update(context.Context, client.Object, ...client.UpdateOption) error {
	return nil
}

// updateRecord counts the secrets as sent once nothing differs, and when there is no telling what was.
func (c *connection) updateRecord(o managed.ExternalObservation, err error) {
	inSync := err == nil && o.ResourceUpToDate && c.route.planned() && c.changing == nil && c.may(xpv2.ManagementActionUpdate)
	if inSync || len(c.unsentSecrets()) == 0 {
		c.memory.Secrets = c.nextSecrets()
	}
	if c.memory.Secrets != nil {
		c.record.Secrets = c.memory.Secrets
	}
	if err != nil {
		// The spec is not saved after an error, so late initialization is yet to have its turn.
		c.record.LateInitialized = c.memory.Record != nil && c.memory.Record.LateInitialized
	}
	meta.AddAnnotations(c.resource, map[string]string{applied.Annotation: c.record.String()})
}

func (c *connection) saveAnnotations(ctx context.Context, before map[string]string) error {
	if maps.Equal(before, c.resource.GetAnnotations()) {
		return nil
	}
	from, to := c.resource.DeepCopyObject().(client.Object), c.resource.DeepCopyObject().(client.Object)
	from.SetAnnotations(before)
	err := c.kube.Patch(ctx, to, client.MergeFromWithOptions(from, client.MergeFromWithOptimisticLock{}))
	if err != nil {
		return errors.Wrap(client.IgnoreNotFound(err), "cannot save the annotations")
	}
	c.resource.SetResourceVersion(to.GetResourceVersion())
	return nil
}
