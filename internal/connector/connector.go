package connector

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/guard"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// Options are a provider's hooks. Package exact documents them.
type Options struct {
	Numbers, NumericID, DecimalNames bool
}

// A Connector is what the reconciles of one kind share.
type Connector struct {
	Options

	Kube    client.Client
	SetupFn terraform.SetupFn
	// Config is only read.
	Config *config.Resource
	// Guard may be nil.
	Guard *guard.Guard
	// Background is set for a kind whose writes outlast their reconciles.
	Background bool
	Open       Opener
	Memories   operation.Memories
}

// Connect implements managed.ExternalConnector.
func (k *Connector) Connect(ctx context.Context, mg xpresource.Managed) (managed.ExternalClient, error) {
	tr, ok := mg.(resource.Terraformed)
	if !ok {
		return nil, errors.Errorf("%T is not a Terraformed resource", mg)
	}
	if k.Config == nil {
		return nil, errors.Errorf("the provider's config has no resource %s", tr.GetTerraformResourceType())
	}
	if fieldspec.IsDataSource(k.Config.Name) {
		return k.connectLookup(ctx, tr)
	}

	memory := k.Memories.Of(mg.GetUID())
	running, failure := memory.State()
	if running {
		return writing{failure: failure.Err}, nil
	}
	if meta.WasDeleted(mg) {
		if isDeletedAtVendor(mg, memory) {
			return absent(), nil
		}
		session.PutBack(ctx, k.Kube, mg)
	}

	job := newJob(ctx, k, tr, memory)
	if job.Deleting && job.route.KnownAbsent() && !job.ledger.creationUnknown() {
		return absent(), nil
	}
	if err := (moves{k, job}).undoRefused(ctx); err != nil {
		return nil, err
	}

	c := newConnection(k, job)
	if err := c.connect(ctx); err != nil {
		return nil, job.hidden.Error(err)
	}
	return c, nil
}

// isDeletedAtVendor does not ask the vendor: some only schedule a deletion, and go on showing the object.
func isDeletedAtVendor(mg xpresource.Managed, memory *operation.Memory) bool {
	record, found := applied.Read(mg)
	return memory.Deleted || (found && record.Deleted == mg.GetUID())
}

func absent() managed.ExternalClient {
	return &managed.NopClient{}
}

// writing leaves Terraform alone. A write that is tried again keeps its last error until it ends.
type writing struct {
	*managed.NopClient
	failure error
}

func (w writing) Observe(_ context.Context, mg xpresource.Managed) (managed.ExternalObservation, error) {
	mg.SetConditions(resource.AsyncOperationOngoingCondition())
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, w.failure
}
