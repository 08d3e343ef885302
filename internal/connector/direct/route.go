package direct

import (
	"context"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/block"
)

// A route is its own client too.
type route struct {
	job      *connector.Job
	plugin   *Plugin
	resource *plugin.Resource
	// These stand for the job's resource, which a write may not read.
	uid        types.UID
	generation int64
	blank      object.Node

	memory *stored.Memory
	secret stored.Secret
	// unloaded says why the Secret could not be read.
	unloaded error
	// state is what this reconcile takes the vendor to have, and nil for nothing.
	state *stored.State

	request request
	health  *health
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
	r := &route{
		job: job, plugin: p, resource: p.Resource(job.Config.Name),
		uid: tr.GetUID(), generation: tr.GetGeneration(), blank: object.Blank(tr), memory: &job.Memory.Stored,
	}
	job.UseNumericIDInSchema()

	kind, err := job.Kube.GroupVersionKindFor(tr)
	r.secret, r.unloaded = p.Store.Of(kind, tr), err
	if err == nil && !r.memory.Loaded {
		r.memory.State, r.unloaded = r.secret.Load(ctx)
		r.memory.Loaded = r.unloaded == nil
	}
	if known := r.memory.State; r.hasOwnState() && !known.Deleted {
		r.state = known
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

// Habits are the CLI's where they show in what users have written.
func (r *route) Habits() connector.Habits {
	return connector.Habits{Form: carried.Form{TypedState: true}, Evaluates: template.Everything, ValidatesOnRead: true}
}

func (r *route) KnownAbsent() bool {
	return r.memory.Absent
}

func (r *route) Connect(ctx context.Context) (_ managed.ExternalClient, err error) {
	if r.unloaded != nil {
		return nil, r.unloaded
	}
	r.request, err = r.newRequest(ctx)
	r.health = &health{store: r.plugin.Store, config: r.job.Setup.ProviderConfig(), hide: r.job.Hide}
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

func (r *route) Problems(ctx context.Context, configuration map[string]any) (problems []string, err error) {
	configuration = maps.Clone(configuration)
	r.setVersions(configuration)
	err = r.with(ctx, func(p *plugin.Process) error {
		var diagnostics plugin.Diagnostics
		switch _, err := p.Validate(ctx, r.resource, configuration); {
		case errors.As(err, &block.Mistake{}):
			problems = []string{err.Error()}
		case !errors.As(err, &diagnostics):
			return err
		}
		for _, d := range diagnostics {
			problems = append(problems, d.Summary)
		}
		return nil
	})
	return problems, err
}

// with lends the process of the object's configuration.
func (r *route) with(ctx context.Context, use func(*plugin.Process) error) error {
	ran := false
	err := r.plugin.Pool.With(ctx, r.request.provider, func(p *plugin.Process) error {
		ran = true
		return use(p)
	})
	var fault plugin.Fault
	isFault := errors.As(err, &fault)
	if ran && isFault && fault.Kind == plugin.Crashed {
		r.memory.Suspect = true
	}
	if ran || isFault {
		r.job.Guard.Log(r.health.report(ctx, err), r.request.object)
	}
	return r.inManifestsWords(err)
}
