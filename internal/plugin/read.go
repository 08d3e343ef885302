package plugin

import (
	"bytes"
	"context"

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

	// packed, if set, is State as the protocol has it. An object that has not changed is then neither encoded nor decoded.
	packed []byte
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
	sameState := o.isPackedAs(other.packed) || same(o.State, other.State)
	return sameState && same(o.Identity, other.Identity) && bytes.Equal(o.Private, other.Private)
}

func (o Object) isPackedAs(packed []byte) bool {
	return o.packed != nil && bytes.Equal(o.packed, packed)
}

const msgpackNull = 0xc0

// about starts a request about one type.
func (p *Process) about(r *Resource, m method) *request {
	req := p.request(m)
	req.setText("type_name", r.Name)
	if req.field("client_capabilities") != nil {
		req.allowWriteOnly()
	}
	if req.field("provider_meta") != nil {
		req.edit("provider_meta").setBytes("msgpack", []byte{msgpackNull})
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

// setValue encodes a value of a resource, unless that has been done.
func (r *request) setValue(name protoreflect.Name, of *Resource, v cty.Value, packed []byte) {
	if packed != nil {
		r.edit(name).setBytes("msgpack", packed)
	} else {
		r.encode(r.edit(name), v, of.Block.Type)
	}
}

func (r *request) setObject(of *Resource, at places, o Object) {
	r.setValue(at.state, of, o.State, o.packed)
	r.setBytes(at.private, o.Private)
	if !o.Identity.IsNull() {
		r.encode(r.edit(at.identity).edit("identity_data"), o.Identity, of.identity)
	}
}

// object takes what was sent, which an answer often repeats.
func (m message) object(of *Resource, at places, sent Object) (o Object, err error) {
	o.Private = m.get(at.private).Bytes()
	if sent.isPackedAs(m.part(at.state).get("msgpack").Bytes()) {
		o.State, o.packed = sent.State, sent.packed
	} else {
		o.State, err = m.value(at.state, of.Block.Type)
	}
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
	now, err := answer.object(r, places{"new_state", "private", "new_identity"}, known)
	if now.packed == nil {
		now.State = r.Block.Normalize(now.State)
	}
	return now, err
}
