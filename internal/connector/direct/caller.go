package direct

import (
	"context"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/plugin/block"
)

// A caller is what the routes of a resource and of a data source share: the request, and the way to the plugin.
type caller struct {
	job      *connector.Job
	plugin   *Plugin
	resource *plugin.Resource
	memory   *stored.Memory
	// These stand for the job's resource, which a write may not read.
	uid   types.UID
	blank object.Node

	request request
	health  *health
}

// Habits are the CLI's where they show in what users have written.
func (r *caller) Habits() connector.Habits {
	return connector.Habits{Form: carried.Form{TypedState: true}, Evaluates: template.Everything, ValidatesOnRead: true}
}

// prepare comes before any call.
func (r *caller) prepare(ctx context.Context) (err error) {
	r.request, err = r.newRequest(ctx)
	r.health = &health{store: r.plugin.Store, config: r.job.Setup.ProviderConfig(), hide: r.job.Hide}
	return err
}

func (r *caller) Problems(ctx context.Context, configuration map[string]any) (problems []string, err error) {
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
func (r *caller) with(ctx context.Context, use func(*plugin.Process) error) error {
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
