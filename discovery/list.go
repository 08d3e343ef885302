package discovery

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/internal/discover"
	"github.com/typedref/typedref/internal/text/spell"
)

// defaultLimit stands for no limit. The protocol has no value for that, and
// providers narrow the limit to 32 bits or size a slice by it.
const defaultLimit = 1_000_000

// A Query says what to list and where the manifests go.
type Query struct {
	// Resource is a Terraform name, such as acme_server.
	Resource string
	// Config is the config block of the list, by Terraform names, as it would
	// be in JSON.
	Config map[string]any
	// Limit is the most objects to list, or 0 for a million. Reaching it gives
	// a warning.
	Limit int64

	// Namespace is required with a namespaced provider, and empty with a
	// cluster-scoped one.
	Namespace string
	// ProviderConfig is NAME, or KIND/NAME in a namespace, where the kind is
	// ClusterProviderConfig by default. When it is empty the CRD's default applies.
	ProviderConfig string
	// Labels are added to each manifest.
	Labels map[string]string
	// KeepFloat64 says that the CRDs were generated with pipeline.KeepFloat64,
	// so that no manifest gets a number that its float64 field does not hold.
	KeepFloat64 bool
}

// A Result is one event of a list.
type Result struct {
	// Manifest is nil when the event is an error, or has only warnings.
	Manifest *unstructured.Unstructured
	// Warnings are the provider's warning diagnostics, a line each.
	Warnings []string
}

// List yields a manifest for each object that the query finds, as the provider
// finds it. p must have had ConfigureResources called. setup is what the
// provider's SetupFn returns; without a FrameworkProvider, p's is used.
//
// An error about one object does not end the sequence, but any error means
// that objects are missing. When the caller stops or ctx ends, the provider's
// iterator is stopped and its context is canceled.
func List(ctx context.Context, p *config.Provider, setup terraform.Setup, q Query) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		// Pulling keeps the provider's panics apart from those of the caller's loop.
		next, stop := iter.Pull2(func(yield func(Result, error) bool) {
			defer func() {
				if v := recover(); v != nil {
					yield(Result{}, errors.Errorf("%s: the Terraform provider panicked: %v", q.Resource, v))
				}
			}()
			if err := run(ctx, p, setup, q, yield); err != nil {
				yield(Result{}, err)
			}
		})
		defer stop()
		defer cancel()
		for r, err, ok := next(); ok && yield(r, err); r, err, ok = next() {
		}
	}
}

// run returns the error that ends the list, and yields those about one object.
func run(ctx context.Context, p *config.Provider, setup terraform.Setup, q Query, yield func(Result, error) bool) error {
	switch {
	case p == nil:
		return errors.New("the provider is nil: pass the one that the controllers use")
	case q.Limit < 0:
		return errors.Errorf("the limit is %d: set a positive one, or 0 for the default", q.Limit)
	case ctx.Err() != nil:
		return errors.Wrapf(ctx.Err(), "%s: the list did not start", q.Resource)
	}
	builder, err := discover.NewBuilder(p,
		discover.Options{Namespace: q.Namespace, ProviderConfig: q.ProviderConfig, Labels: q.Labels, KeepFloat64: q.KeepFloat64, Linked: true})
	if err != nil {
		return err
	}
	limit := cmp.Or(q.Limit, defaultLimit)
	l, err := newLister(ctx, cmp.Or(setup.FrameworkProvider, p.TerraformPluginFrameworkProvider), q.Resource, limit)
	if err != nil {
		return errors.Wrap(err, q.Resource)
	}
	kind, err := builder.Kind(q.Resource, l.identitySchema())
	if err != nil {
		return err
	}
	events, warnings, err := l.start(ctx, setup.Configuration, q.Config)
	if len(warnings) > 0 && !yield(Result{Warnings: warnings}, nil) {
		return nil
	}
	if err != nil {
		return errors.Wrap(err, q.Resource)
	}

	var found int64
	for event := range events {
		if ctx.Err() != nil {
			break
		}
		var r Result
		r.Warnings, err = split(q.Resource, event.Diagnostics)
		if err == nil && event.Identity != nil {
			found++
			var o discover.Object
			o, err = l.object(event)
			if err == nil {
				r.Manifest, err = kind.Build(o)
			}
		}
		if (err != nil || r.Manifest != nil || r.Warnings != nil) && !yield(r, err) {
			return nil
		}
		if found == limit {
			yield(Result{
				Warnings: []string{fmt.Sprintf("%s: stopped at the limit of %d, so there may be more objects: raise the limit", q.Resource, limit)},
			}, nil)
			return nil
		}
		if ctx.Err() != nil {
			break
		}
	}
	// A provider whose context ends may just stop, as if it had found everything.
	return errors.Wrapf(ctx.Err(), "%s: the list is cut off after %s", q.Resource, spell.Count(int(found), "object"))
}

// Write prints each manifest to out as a YAML document as it arrives, and
// warnings and a summary to notes. It returns the errors of results, a line
// each. The output then ends in a document that kubectl refuses, so that a
// partial result never looks complete.
func Write(out, notes io.Writer, results iter.Seq2[Result, error]) error {
	return discover.Write(out, notes, func(yield func(discover.Result, error) bool) {
		for r, err := range results {
			if !yield(discover.Result(r), err) {
				return
			}
		}
	})
}
