package resolve

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/internal/live/pass"
)

// A Pass is one call of ResolveReferences.
type Pass struct {
	pass pass.Pass
}

// Begin starts to resolve a resource's references. Give it the reader that
// ResolveReferences was given: package persist passes its state that way. Any other
// must have a Scheme method that knows the targets' kinds, as a manager's client does.
func Begin(ctx context.Context, c client.Reader, mg resource.Managed) Pass {
	return Pass{pass.Begin(ctx, c, mg, false)}
}

// BeginFollowing is Begin for a provider whose values follow their references
// unless an object says otherwise.
func BeginFollowing(ctx context.Context, c client.Reader, mg resource.Managed) Pass {
	return Pass{pass.Begin(ctx, c, mg, true)}
}

// Merge starts a Pass in which Append adds the resolved values to each list.
// mg must be a copy.
func Merge(mg resource.Managed) Pass {
	return Pass{pass.Merge(mg)}
}

// Next reports whether the fields must be visited again, and sets err to the
// failures of all of them.
func (r *Pass) Next(err *error) bool {
	return r.pass.Next(err)
}

// WithoutResolved removes from Terraform's state each field of forProvider that
// references append to, fill by key or have emptied. Late initialization would
// make literals of their values, which could then never be removed.
func WithoutResolved(mg resource.Managed, state []byte) []byte {
	return pass.WithoutResolved(mg, state)
}
