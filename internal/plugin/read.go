package plugin

import (
	"bytes"
	"context"

	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// An Object is one of the vendor's, as the plugin describes it.
type Object struct {
	// State is null for one that does not exist.
	State cty.Value
	// Private is the plugin's own. It and Identity, which is null for none, may hold secrets.
	Private  []byte
	Identity cty.Value
}

// Absent returns no object.
func (r *Resource) Absent() Object {
	return Object{State: r.Block.Null()}
}

// Exists is false for the zero Object too.
func (o Object) Exists() bool {
	return !o.State.IsNull()
}

// Equals reports whether two are the same in every part.
func (o Object) Equals(other Object) bool {
	same := func(a, b cty.Value) bool {
		if a.IsNull() || b.IsNull() {
			return a.IsNull() == b.IsNull()
		}
		return a.RawEquals(b)
	}
	return bytes.Equal(o.Private, other.Private) && same(o.Identity, other.Identity) && same(o.State, other.State)
}

// about starts a request about one type.
func (p *Process) about(r *Resource, m method) *request {
	req := p.request(m)
	req.setText("type_name", r.Name)
	if req.field("client_capabilities") != nil {
		req.allowWriteOnly()
	}
	if req.field("provider_meta") != nil {
		req.encode(req.edit("provider_meta"), cty.NullVal(cty.EmptyObject), cty.EmptyObject)
	}
	return req
}

func (r *request) allowWriteOnly() {
	r.edit("client_capabilities").set("write_only_attributes_allowed", protoreflect.ValueOfBool(true))
}

// places are the names that one message has for the parts of an Object.
type places struct {
	state, private, identity protoreflect.Name
}

func (r *request) setObject(of *Resource, at places, o Object) {
	r.encode(r.edit(at.state), o.State, of.Block.Type)
	r.setBytes(at.private, o.Private)
	if !o.Identity.IsNull() {
		r.encode(r.edit(at.identity).edit("identity_data"), o.Identity, of.identity)
	}
}

func (m message) object(of *Resource, at places) (o Object, err error) {
	o.Private = m.get(at.private).Bytes()
	o.State, err = m.value(at.state, of.Block.Type)
	if err == nil && of.identity != cty.NilType {
		o.Identity, err = m.part(at.identity).value("identity_data", of.identity)
	}
	if err != nil {
		return of.Absent(), err
	}
	return o, nil
}

// Read asks the vendor how an object is now.
func (p *Process) Read(ctx context.Context, r *Resource, known Object) (Object, error) {
	req := p.about(r, named("ReadResource"))
	req.setObject(r, places{"current_state", "private", "current_identity"}, known)
	answer, err := p.call(ctx, req)
	if err != nil {
		return r.Absent(), err
	}
	now, err := answer.object(r, places{"new_state", "private", "new_identity"})
	now.State = r.Block.Normalize(now.State)
	return now, err
}

// Import finds an object by its ID alone.
func (p *Process) Import(ctx context.Context, r *Resource, id string) (Object, error) {
	req := p.about(r, named("ImportResourceState"))
	req.setText("id", id)
	answer, err := p.call(ctx, req)
	if err != nil {
		return r.Absent(), err
	}

	// An import may bring objects of other types along.
	for _, imported := range answer.list("imported_resources") {
		if imported.get("type_name").String() != r.Name {
			continue
		}
		stub, err := imported.object(r, places{"state", "private", "identity"})
		if err != nil || !stub.Exists() {
			return r.Absent(), errors.Wrap(err, "cannot import")
		}
		return p.Read(ctx, r, stub)
	}
	return r.Absent(), nil
}
