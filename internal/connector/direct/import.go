package direct

import (
	"context"
	"regexp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/plugin"
)

// notImportable has the words of SDKv2 and of the Framework.
var notImportable = regexp.MustCompile(`doesn't support import|Import Not Implemented`)

// A notImportableError is that of a kind which the plugin has no import for.
type notImportableError struct {
	error
}

// importObject goes by the external name. For a resource with no id, that may be its identity as JSON,
// and without a name the identity is taken from the spec.
func (r *route) importObject(ctx context.Context) (found plugin.Object, err error) {
	id, identity := r.request.importID, r.identity()
	if id == "" && identity == nil {
		return r.resource.Absent(), nil
	}
	err = r.with(ctx, func(p *plugin.Process) error {
		if identity != nil {
			found, err = p.ImportIdentity(ctx, r.resource, identity)
		} else {
			found, err = p.Import(ctx, r.resource, id)
		}
		return err
	})
	r.memory.Imported = true

	switch {
	case err == nil || errors.As(err, &plugin.Fault{}):
		return found, errors.Wrap(err, "cannot import")
	case notImportable.MatchString(err.Error()):
		return found, notImportableError{errors.Errorf("the plugin cannot import the ID %q, or any other of this kind, so it can "+
			"observe only what it has managed: to take the object over, give its arguments and allow Update in managementPolicies", id)}
	case id == "":
		return found, errors.Errorf("cannot import by the arguments of the spec (%v): correct them, or %s", err, connector.AnotherID)
	}
	return found, errors.Errorf("cannot import the ID %q (%v): if that is the wrong one, %s", id, err, connector.AnotherID)
}

// identity returns nil unless the import is by one.
func (r *route) identity() map[string]any {
	switch id := r.request.importID; {
	case !r.job.Unnamed || !r.resource.HasIdentity():
		return nil
	case id == "":
		return r.resource.IdentityIn(r.request.parameters)
	case strings.HasPrefix(id, "{"):
		identity, _ := number.Decode[map[string]any]([]byte(id)) // Or it is an ID like any other.
		return identity
	}
	return nil
}

// namesNoID reports whether the external name is not Terraform's id, so that a state cannot be made of it alone.
func (r *route) namesNoID() bool {
	return r.job.Unnamed || r.job.Traits.NameAttribute != ""
}

// findWithoutID is for such an object when it has no state.
func (r *route) findWithoutID(ctx context.Context) (plugin.Object, error) {
	switch {
	case r.hasOwnStatus():
		return r.readRebuilt(ctx, true)
	case r.request.name == "" && r.job.Unnamed && r.job.WasCreated():
		return r.resource.Absent(), errors.Errorf("the object was created, and nothing says any more which it is: restore the Secret %s, "+
			"or %s, or remove the annotations %s and %s to have another created",
			r.secret.Key, connector.AnotherID, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded)
	case r.request.name == "" && r.job.Allows(xpv2.ManagementActionCreate):
		return r.resource.Absent(), nil
	}

	found, err := r.importObject(ctx)
	if errors.As(err, &notImportableError{}) {
		return r.readRebuilt(ctx, false)
	}
	return found, err
}

// hasOwnStatus reports whether status shows the object that the external name, if any, means.
func (r *route) hasOwnStatus() bool {
	status, _ := r.job.Resource.GetObservation() // Rebuilding reports the error.
	if attribute := r.job.Traits.NameAttribute; attribute != "" {
		return r.request.name != "" && textOf(status[attribute]) == r.request.name
	}
	return len(status) > 0 && (r.request.name == "" || r.job.WasCreated())
}
