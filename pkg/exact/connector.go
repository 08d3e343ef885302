package exact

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
)

// A connector is what the reconciles of one kind share.
type connector struct {
	hooks   Hooks
	guard   *guard.Guard
	kube    client.Client
	setupFn terraform.SetupFn
	shared  *config.Resource
	// async is set for a kind that is written in the background.
	async    bool
	memories operation.Memories
	build    builder
}

// A builder makes upjet's connector anew for each reconcile. That is one small
// struct, and the only way for a conversion to know whose state it converts.
type builder func(context.Context, *connection) managed.ExternalConnector

func (h Hooks) connector(kube client.Client, sf terraform.SetupFn, cfg *config.Resource, async bool, build builder) *connector {
	k := &connector{hooks: h, kube: kube, setupFn: sf, shared: cfg, async: async, memories: operation.NewMemories(), build: build}
	if h.Guard != nil {
		k.guard = h.Guard.guard
	}
	return k
}

// Connect implements managed.ExternalConnector.
func (k *connector) Connect(ctx context.Context, mg xpresource.Managed) (managed.ExternalClient, error) {
	tr, ok := mg.(resource.Terraformed)
	if !ok {
		return nil, errors.Errorf("%T is not a Terraformed resource", mg)
	}
	if k.shared == nil {
		return nil, errors.Errorf("the provider's config has no resource %s", tr.GetTerraformResourceType())
	}

	memory := k.memories.Of(mg.GetUID())
	running, failure := memory.State()
	if running {
		return writing{failure: failure.Err}, nil
	}
	if meta.WasDeleted(mg) {
		if isDeletedAtVendor(mg, memory) {
			return absent(), nil
		}
		session.PutBack(ctx, k.kube, mg)
	}

	c := newConnection(k, memory, tr)
	c.upjet = k.build(ctx, c)
	if c.deleting && c.route.knownAbsent() && !c.creationUnknown() {
		return absent(), nil
	}
	if err := c.undoMoves(ctx); err != nil {
		return nil, err
	}
	if err := c.connect(ctx); err != nil {
		return nil, c.hidden.Error(err)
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
