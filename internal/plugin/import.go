package plugin

import (
	"context"

	terraform "github.com/hashicorp/terraform-json"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/plugin/block"
)

func (r *Resource) setIdentity(s *terraform.IdentitySchema) {
	if s == nil {
		return
	}
	attributes := map[string]*terraform.SchemaAttribute{}
	for name, a := range s.Attributes {
		attributes[name] = &terraform.SchemaAttribute{
			AttributeType: a.IdentityType, Required: a.RequiredForImport, Optional: !a.RequiredForImport,
		}
	}
	r.importedBy = block.Of(&terraform.SchemaBlock{Attributes: attributes})
	r.identity, r.identityVersion = r.importedBy.Type, int64(s.Version)
}

// HasIdentity reports whether the plugin has a schema for the resource's.
func (r *Resource) HasIdentity() bool {
	return r.importedBy != nil
}

// IdentityIn returns the arguments that are named as parts of the identity, or nil if an import needs more.
func (r *Resource) IdentityIn(arguments map[string]any) (identity map[string]any) {
	identity = map[string]any{}
	for name, f := range r.importedBy.Fields {
		switch v := arguments[name]; {
		case v != nil:
			identity[name] = v
		case f.Required:
			return nil
		}
	}
	if len(identity) == 0 {
		return nil
	}
	return identity
}

// Import finds an object by its ID alone.
func (p *Process) Import(ctx context.Context, r *Resource, id string) (Object, error) {
	req := p.about(r, named("ImportResourceState"))
	req.setText("id", id)
	return p.readImported(ctx, r, req)
}

// ImportIdentity finds an object of a resource that has one, given as decoded JSON.
func (p *Process) ImportIdentity(ctx context.Context, r *Resource, identity map[string]any) (Object, error) {
	value, err := r.importedBy.Configuration(identity)
	if err != nil {
		return r.Absent(), errors.Errorf("in its identity, %v", err) // No Mistake, which would be about the spec.
	}
	req := p.about(r, named("ImportResourceState"))
	req.encode(req.edit("identity").edit("identity_data"), value, r.identity)
	return p.readImported(ctx, r, req)
}

func (p *Process) readImported(ctx context.Context, r *Resource, req *request) (Object, error) {
	answer, err := p.call(ctx, req)
	if err != nil {
		return r.Absent(), err
	}

	// An import may bring objects of other types along.
	for _, imported := range answer.list("imported_resources") {
		if imported.get("type_name").String() != r.Name {
			continue
		}
		stub, err := imported.object(r, places{"state", "private", "identity"}, Object{})
		if err != nil || !stub.Exists() {
			return r.Absent(), err
		}
		return p.Read(ctx, r, stub)
	}
	return r.Absent(), nil
}
