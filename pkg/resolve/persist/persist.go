// Package persist stores what an object's ResolveReferences method resolved, and
// reports on it. Generated controllers use it in place of crossplane-runtime's
// resolver, which rounds integers and lets each write unset the one before.
package persist

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"sigs.k8s.io/controller-runtime/pkg/client"

	live "github.com/typedref/typedref/internal/live/persist"
	"github.com/typedref/typedref/internal/live/session"
)

// NewResolver returns a resolver for managed.WithReferenceResolver. Give it the
// manager's client, so that targets are read from the cache.
func NewResolver(c client.Client) managed.ReferenceResolver {
	return Options{}.NewResolver(c)
}

// Options changes a resolver. The zero value is what NewResolver uses.
type Options struct {
	// Quiet leaves out the condition References and its event, and so does not
	// read the targets of a field that is settled and does not follow them.
	Quiet bool
}

// NewResolver is the function of that name, with the options.
func (o Options) NewResolver(c client.Client) managed.ReferenceResolver {
	if o.Quiet {
		return live.NewResolver(c, session.Quiet)
	}
	return live.NewResolver(c, session.Reporting)
}

// NewAnnotationUpdater returns an updater for managed.WithCriticalAnnotationUpdater. It
// records a creation even when a tool re-applies the object in the middle of it.
func NewAnnotationUpdater(c client.Client) managed.CriticalAnnotationUpdater {
	return live.NewAnnotationUpdater(c)
}
