package direct

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"

	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/plugin"
)

// find returns the object as the vendor has it now.
func (r *route) find(ctx context.Context) (plugin.Object, error) {
	known, isOwn := r.memory.State, r.hasOwnState()
	switch {
	case !r.job.MayWrite() && isOwn && !r.memory.Imported:
		return r.readKnown(ctx)
	case !r.job.MayWrite():
		return r.importObject(ctx)
	case isOwn:
		return r.readOwn(ctx)
	case known != nil && known.UID == r.uid:
		return r.readRenamed(ctx)
	case r.namesNoID():
		return r.findWithoutID(ctx)
	}
	return r.readRebuilt(ctx, true)
}

// readOwn goes on to the ID that the spec makes, if the object is gone and had another.
func (r *route) readOwn(ctx context.Context) (plugin.Object, error) {
	if r.memory.State.Deleted && r.job.CreationUnknown() && r.request.name != "" {
		return r.readNamed(ctx) // The new object may have the old one's name.
	}
	found, err := r.readKnown(ctx)
	if err != nil || found.Exists() || r.job.Deleting || r.namesNoID() {
		return found, err
	}
	if id := idOf(r.memory.State.Saved); id == "" || r.request.id == "" || id == r.request.id {
		return found, nil
	}
	return r.readRebuilt(ctx, false)
}

// readRenamed is for an external name that has been edited. If that picks no other object,
// the one that is known stays, so that no second is made.
func (r *route) readRenamed(ctx context.Context) (plugin.Object, error) {
	found, err := r.readNamed(ctx)
	if err != nil || (found.Exists() && !r.isKnown(found)) {
		return found, err
	}
	return r.readKnown(ctx)
}

// readNamed goes by the external name, and by nothing that is known of another object.
func (r *route) readNamed(ctx context.Context) (plugin.Object, error) {
	if !r.namesNoID() {
		return r.readRebuilt(ctx, false)
	}
	found, err := r.importObject(ctx)
	switch {
	case !errors.As(err, &notImportableError{}):
		return found, err
	case r.job.Unnamed:
		return r.resource.Absent(), nil
	}
	return r.readRebuilt(ctx, false)
}

// isKnown reports whether another name has led to the object that the state is of, as when a vendor ignores case.
func (r *route) isKnown(found plugin.Object) bool {
	saved, _ := r.resource.Save(found) // One that cannot be saved has no id.
	known := r.memory.State.Saved
	return (idOf(saved) != "" && idOf(saved) == idOf(known)) || (saved.Identity != nil && bytes.Equal(saved.Identity, known.Identity))
}

// idOf returns "" for a state that has none.
func idOf(s plugin.Saved) string {
	attributes, _ := number.Decode[map[string]any](s.Attributes)
	return textOf(attributes["id"])
}

// textOf takes a string or a number, and returns "" for null.
func textOf(v any) string {
	if digits, isNumber := number.Text(v); isNumber {
		return digits
	}
	text, _ := v.(string)
	return text
}

func (r *route) readKnown(ctx context.Context) (plugin.Object, error) {
	if r.memory.State.Deleted {
		return r.resource.Absent(), nil
	}
	r.state = r.memory.State
	known := r.memory.Object
	if r.job.Secrets.HasUnsent() {
		attributes, err := r.State()
		if err != nil {
			return r.resource.Absent(), err
		}
		if r.job.Secrets.ForgetUnsent(attributes, r.job.Sent) {
			r.state, known = new(*r.state), plugin.Object{}
			r.state.Attributes, _ = json.Marshal(attributes) // It was decoded from JSON.
		}
	}
	return r.read(ctx, known)
}

// read starts from the route's state, unless that has been restored already.
func (r *route) read(ctx context.Context, known plugin.Object) (found plugin.Object, err error) {
	err = r.with(ctx, func(p *plugin.Process) error {
		if !known.Exists() {
			known, err = p.Restore(ctx, r.resource, r.state.Saved)
		}
		if err == nil && known.Exists() {
			known.Private = r.withTimeouts(known.Private)
			found, err = p.Read(ctx, r.resource, known)
		}
		return err
	})
	return found, err
}

// readRebuilt makes a state of the object alone, as upjet does. That needs no importer, and takes
// the arguments that a vendor never returns to be as the spec has them.
func (r *route) readRebuilt(ctx context.Context, withStatus bool) (plugin.Object, error) {
	j, id := r.job, r.resource.Block.Fields["id"]
	if id != nil && j.IsUnnamed(r.request.id) {
		return r.resource.Absent(), nil
	}

	r.setVersions(r.request.parameters)
	rebuilt, private := maps.Clone(r.request.parameters), ""
	if withStatus {
		status, err := r.status(ctx)
		if err != nil {
			return r.resource.Absent(), err
		}
		maps.Copy(rebuilt, status)
		private = j.Resource.GetAnnotations()[resource.AnnotationKeyPrivateRawAttribute]
	}
	name := j.Traits.NameAttribute
	if name != "" {
		rebuilt[name] = r.request.name
	}
	if id != nil && (name == "" || rebuilt["id"] == nil) {
		rebuilt["id"] = r.request.id
	}

	text, err := json.Marshal(rebuilt)
	if err != nil {
		return r.resource.Absent(), errors.Wrap(err, "cannot make a state of the object")
	}
	attributes, _ := number.Decode[map[string]any](text) // A copy, which shares nothing with the parameters.
	j.Carried.TypeState(attributes, j.Secrets.Holds)
	j.Secrets.ForgetUnsent(attributes, j.Sent)
	if !j.WasCreated() {
		r.forgetVersions(attributes)
	}
	text, _ = json.Marshal(attributes)

	r.state = &stored.State{Saved: plugin.Saved{
		Attributes: text, SchemaVersion: int64(j.Resource.GetTerraformSchemaVersion()), Private: []byte(private),
	}}
	return r.read(ctx, plugin.Object{})
}

// status returns what the object and its connection Secret show of the vendor's.
func (r *route) status(ctx context.Context) (map[string]any, error) {
	j := r.job
	status, err := j.Resource.GetObservation()
	if err == nil {
		status, err = j.Config.ApplyTFConversions(status, config.ToTerraform)
	}
	if err == nil {
		err = resource.GetSensitiveObservation(ctx, secretClient{j.Kube}, connectionSecretOf(j.Resource), status)
	}
	return status, errors.Wrap(err, "cannot make a state of the object's status")
}

func connectionSecretOf(tr resource.Terraformed) *xpv2.SecretReference {
	switch holder := tr.(type) {
	case xpresource.ConnectionSecretWriterTo:
		return holder.GetWriteConnectionSecretToReference()
	case xpresource.LocalConnectionSecretWriterTo:
		if ref := holder.GetWriteConnectionSecretToReference(); ref != nil {
			return &xpv2.SecretReference{Namespace: tr.GetNamespace(), Name: ref.Name}
		}
	}
	return nil
}
