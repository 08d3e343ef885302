package direct

import (
	"context"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// A route is that of a resource, and its own client too.
type route struct {
	caller

	// generation stands for that of the job's resource, which a write may not read.
	generation int64

	secret stored.Secret
	// unloaded says why the Secret could not be read.
	unloaded error
	// state is what this reconcile takes the vendor to have, and nil for nothing.
	state *stored.State

	// plan is that of the last Observe, if it came to one.
	plan *plugin.Plan
	// previewed is the plan of its last Preview.
	previewed *plugin.Plan
	// resend has the attributes that are to be sent whatever that says.
	resend []string
}

// Open is a connector.Opener.
func (p *Plugin) Open(ctx context.Context, job *connector.Job) connector.Route {
	tr := job.Resource
	c := caller{job: job, plugin: p, uid: tr.GetUID(), blank: object.Blank(tr), memory: &job.Memory.Stored}
	job.UseNumericIDInSchema()
	if fieldspec.IsDataSource(job.Config.Name) {
		c.resource = p.DataSource(fieldspec.TypeName(job.Config.Name))
		return &lookup{caller: c}
	}

	c.resource = p.Resource(job.Config.Name)
	r := &route{caller: c, generation: tr.GetGeneration()}
	kind, err := job.Kube.GroupVersionKindFor(tr)
	r.secret, r.unloaded = p.Store.Of(kind, tr), err
	if err == nil && !r.memory.Loaded {
		r.memory.State, r.unloaded = r.secret.Load(ctx)
		r.memory.Loaded = r.unloaded == nil
	}
	if known := r.memory.State; r.hasOwnState() && !known.Deleted {
		r.state = known
		if !r.resource.IsCurrent(known.Saved) {
			known.Agreed = nil // What differs under another schema is the upgrade's doing, and must replace nothing.
		}
		if job.Memory.Agreed == nil {
			job.Memory.Agreed = known.Agreed
		}
	}
	return r
}

func (r *route) hasOwnState() bool {
	known, name := r.memory.State, meta.GetExternalName(r.job.Resource)
	if known == nil {
		return false
	}
	// One from a backup has another UID. With no name either, only its past tells it from a namesake.
	isRestored := r.job.Unnamed && name == "" && len(known.Names) == 0 && r.job.WasCreated()
	return isRestored || known.IsOf(r.uid, name)
}

func (r *route) KnownAbsent() bool {
	return r.memory.Absent
}

func (r *route) Connect(ctx context.Context) (managed.ExternalClient, error) {
	if r.unloaded != nil {
		return nil, r.unloaded
	}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	err := r.identify(ctx)
	r.request.timeouts = r.addTimeouts(r.request.parameters)
	r.job.Patience = patience(r.request.timeouts)
	return r, err
}

func (r *route) Disconnect(context.Context) error {
	return nil
}

func (r *route) State() (map[string]any, error) {
	if r.state == nil {
		return nil, nil
	}
	return number.Decode[map[string]any](r.state.Attributes)
}

func (r *route) Planned() bool {
	return r.plan != nil
}

func (r *route) Changes(context.Context) ([]string, error) {
	if r.plan == nil {
		return nil, nil
	}
	return r.withoutVersions(slices.Concat(r.plan.Changes(), r.resend)), nil
}

func (r *route) Problems(ctx context.Context, configuration map[string]any) ([]string, error) {
	configuration = maps.Clone(configuration)
	r.setVersions(configuration)
	return r.caller.Problems(ctx, configuration)
}
