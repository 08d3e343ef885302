// Package cli is the route through upjet's Terraform CLI client. It edits the files that
// upjet writes for Terraform, and the commands that it runs.
package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/connector/carried"
	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/template"
)

// Opener takes the arguments of upjet's controller.NewConnector.
func Opener(store controller.Store, opts ...controller.Option) connector.Opener {
	return func(_ context.Context, job *connector.Job) connector.Route {
		w := &workspace{
			job:   job,
			store: store,
			dir:   filepath.Join(os.TempDir(), string(job.Resource.GetUID())),
			label: labelOf(job.Resource.GetName()),
		}
		job.UseNumericIDInSchema()
		// upjet plans next, on the file that a refresh has just rewritten.
		job.Finally(config.FromTerraform, func(map[string]any) error { return w.prepare(nil) })
		w.upjet = controller.NewConnector(job.Kube, w, job.Setup.Get, job.Config, opts...)
		return w
	}
}

// labelOf returns the resource's name in Terraform, which must be an identifier.
func labelOf(name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return name
	}
	return "_" + strings.ReplaceAll(name, ".", "_")
}

// A workspace is upjet's Terraform directory for one resource.
type workspace struct {
	job        *connector.Job
	upjet      managed.ExternalConnector
	store      controller.Store
	dir, label string
	main       mainFile
	// holdsLarge is set once a large integer has been seen in the state.
	holdsLarge bool

	// env is that of the last command. It names the plugin's process, if that is shared.
	env []string
	// plan is the last that was saved.
	plan []byte
	// wrote is set once an apply or a destroy has run, and interrupted if it got no answer.
	wrote, interrupted bool
}

func (w *workspace) Habits() connector.Habits {
	return connector.Habits{
		Form:            carried.Form{TypedState: true},
		Rounds:          true,
		Evaluates:       template.Everything,
		ValidatesOnRead: true,
		Unquote:         w.unquote,
	}
}

func (w *workspace) Connect(ctx context.Context) (managed.ExternalClient, error) {
	upjets, err := w.upjet.Connect(ctx, w.job.Resource)
	if err != nil {
		return nil, err
	}
	w.plan = nil
	if err := w.readMain(); err != nil {
		return nil, err
	}
	forgetUnsent := func(state map[string]any) bool { return w.job.Secrets.ForgetUnsent(state, w.job.Sent) }
	return writer{upjets, w}, w.prepare(forgetUnsent)
}

// A writer is upjet's client, which does not say what became of a write.
type writer struct {
	managed.ExternalClient
	w *workspace
}

func (c writer) Create(ctx context.Context, mg xpresource.Managed) (managed.ExternalCreation, error) {
	created, err := c.ExternalClient.Create(ctx, mg)
	return created, c.outcome(err)
}

func (c writer) Update(ctx context.Context, mg xpresource.Managed) (managed.ExternalUpdate, error) {
	updated, err := c.ExternalClient.Update(ctx, mg)
	return updated, c.outcome(err)
}

func (c writer) Delete(ctx context.Context, mg xpresource.Managed) (managed.ExternalDelete, error) {
	deleted, err := c.ExternalClient.Delete(ctx, mg)
	return deleted, c.outcome(err)
}

func (c writer) outcome(err error) error {
	switch {
	case err != nil && c.w.interrupted:
		return operation.Interrupted(err)
	case err == nil && !c.w.wrote:
		return errors.New("nothing was sent, since the shared plugin is being replaced: the provider tries again")
	}
	return err
}
