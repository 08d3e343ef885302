package direct

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/typedref/typedref/internal/connector/stored"
	"github.com/typedref/typedref/internal/plugin"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// remember takes the plugin's answer for the object's state.
func (r *route) remember(o plugin.Object) error {
	m := r.memory
	m.Absent = false
	if m.State != nil && m.State.UID == r.uid && o.Equals(m.Object) {
		r.state = m.State
		return nil
	}

	saved, err := r.resource.Save(o)
	if err != nil {
		return err
	}
	next := &stored.State{UID: r.uid, Saved: saved}
	if old := m.State; old != nil {
		next.Names, next.Agreed, next.Replaced = old.Names, old.Agreed, old.Replaced
		m.Unsaved = m.Unsaved || old.UID != r.uid || !sameSaved(old.Saved, saved)
	} else {
		m.Unsaved = true
	}
	// As it would be after a restart: JSON gives every number the precision of the configuration's.
	m.Object, err = r.resource.Decode(saved)
	m.State, r.state = next, next
	return err
}

func sameSaved(a, b plugin.Saved) bool {
	return a.SchemaDigest == b.SchemaDigest && a.IdentityVersion == b.IdentityVersion &&
		bytes.Equal(a.Attributes, b.Attributes) && bytes.Equal(a.Private, b.Private) && bytes.Equal(a.Identity, b.Identity)
}

// nameState notes the external name that the state gives, beside the one that the object has.
func (r *route) nameState(given string) {
	names := slices.DeleteFunc(slices.Compact([]string{given, r.request.name}), func(name string) bool { return name == "" })
	if !slices.Equal(names, r.state.Names) {
		r.state.Names, r.memory.Unsaved = names, true
	}
}

// agree notes that the vendor has what the spec asks for.
func (r *route) agree() {
	if s := r.state; s != nil && (s.Agreed == nil || !maps.Equal(s.Agreed, r.job.Digests)) {
		s.Agreed, r.memory.Unsaved = r.job.Digests, true
	}
}

// save writes the Secret if that is behind, or has been deleted.
func (r *route) save(ctx context.Context) error {
	m := r.memory
	m.Imported = m.Imported && !r.job.MayWrite()
	if m.Imported || (!m.Unsaved && !r.job.Guard.Lacks(ctx, r.secret.Key)) {
		return nil
	}
	err := r.secret.Save(ctx, *m.State)
	m.Unsaved = err != nil
	return err
}

// attributes returns the state as the functions of a resource's config get it.
func (r *route) attributes() (map[string]any, error) {
	attributes, err := r.State()
	tfvalue.Native(attributes)
	return attributes, err
}
