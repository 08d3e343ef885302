package plugin

import (
	"context"
	"encoding/json"

	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// Saved is an Object in a form that outlasts the plugin's version. Users store its JSON.
type Saved struct {
	// Attributes are as in Terraform's state file.
	Attributes    json.RawMessage `json:"attributes"`
	SchemaVersion int64           `json:"schemaVersion"`
	// SchemaDigest is empty for attributes that the plugin has not made.
	SchemaDigest string `json:"schemaDigest,omitempty"`
	Private      []byte `json:"private,omitempty"`

	Identity        json.RawMessage `json:"identity,omitempty"`
	IdentityVersion int64           `json:"identityVersion,omitempty"`
}

// Save takes an object that exists.
func (r *Resource) Save(o Object) (s Saved, err error) {
	s = Saved{SchemaVersion: r.version, SchemaDigest: r.digest, Private: o.Private}
	s.Attributes, err = ctyjson.Marshal(r.Block.WithoutWriteOnly(cty.UnknownAsNull(o.State)), r.Block.Type)
	if err == nil && !o.Identity.IsNull() {
		s.IdentityVersion = r.identityVersion
		s.Identity, err = ctyjson.Marshal(cty.UnknownAsNull(o.Identity), r.identity)
	}
	return s, errors.Wrap(err, "the plugin's state cannot be kept")
}

// Decode is the inverse of Save.
func (r *Resource) Decode(s Saved) (o Object, err error) {
	o.Private = s.Private
	o.State, err = ctyjson.Unmarshal(s.Attributes, r.Block.Type)
	if err == nil {
		o.State = r.Block.Normalize(o.State)
		o.packed, err = msgpack.Marshal(o.State, r.Block.Type)
	}
	if err == nil && s.Identity != nil {
		o.Identity, err = ctyjson.Unmarshal(s.Identity, r.identity)
	}
	if err != nil {
		return r.Absent(), errors.New("the stored state does not fit the plugin's schema") // The decoder's error could quote it.
	}
	return o, nil
}

// IsCurrent reports whether a state was saved under this schema.
func (r *Resource) IsCurrent(s Saved) bool {
	return s.SchemaDigest == r.digest
}

// Restore is Decode for what may have been saved under another schema, which the plugin then converts.
func (p *Process) Restore(ctx context.Context, r *Resource, s Saved) (Object, error) {
	if s.SchemaVersion > r.version {
		return r.Absent(), errors.Errorf("its state is from a newer plugin, with version %d of the schema where this one has %d: "+
			"install the newer provider again", s.SchemaVersion, r.version)
	}
	if !r.IsCurrent(s) {
		state, err := p.upgradeState(ctx, r, s)
		if err == nil {
			s.Attributes, err = ctyjson.Marshal(cty.UnknownAsNull(state), r.Block.Type)
		}
		if err != nil {
			return r.Absent(), err
		}
	}

	switch {
	case r.identity == cty.NilType:
		s.Identity = nil
	case s.Identity != nil && s.IdentityVersion != r.identityVersion:
		identity, err := p.upgradeIdentity(ctx, r, s)
		if err == nil {
			s.Identity, err = ctyjson.Marshal(cty.UnknownAsNull(identity), r.identity)
		}
		if err != nil {
			return r.Absent(), err
		}
	}
	return r.Decode(s)
}

func (p *Process) upgradeState(ctx context.Context, r *Resource, s Saved) (cty.Value, error) {
	attributes, err := number.Decode[map[string]any](s.Attributes)
	if err != nil {
		return cty.NilVal, err
	}
	tfvalue.QuoteLarge(attributes)
	quoted, _ := json.Marshal(attributes) // It was decoded from JSON.

	req := p.about(r, named("UpgradeResourceState"))
	req.set("version", protoreflect.ValueOfInt64(s.SchemaVersion))
	req.edit("raw_state").setBytes("json", quoted)
	answer, err := p.call(ctx, req)
	if err != nil {
		return cty.NilVal, err
	}
	return answer.value("upgraded_state", r.Block.Type)
}

func (p *Process) upgradeIdentity(ctx context.Context, r *Resource, s Saved) (cty.Value, error) {
	req := p.about(r, named("UpgradeResourceIdentity"))
	req.set("version", protoreflect.ValueOfInt64(s.IdentityVersion))
	req.edit("raw_identity").setBytes("json", s.Identity)
	answer, err := p.call(ctx, req)
	if err != nil {
		return cty.NilVal, err
	}
	return answer.part("upgraded_identity").value("identity_data", r.identity)
}
