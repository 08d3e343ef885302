package types

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/tfschema"
)

// ImpliedType returns the type of the whole resource as Terraform sees it,
// with the implicit id and timeouts, for tests to compare with the SDK's.
func (s *Schema) ImpliedType() (cty.Type, error) {
	own, err := s.lower(tfschema.Root(s.resource).Schema)
	if err != nil {
		return cty.NilType, err
	}
	attrs := implicitTypes(s.resource)
	maps.Copy(attrs, own.AttributeTypes())
	return cty.Object(attrs), nil
}
