package types

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	fwresource "github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// Number is what is known about a number beyond cty.Number.
type Number int

const (
	// UnknownNumber is a number known only from schema JSON, or no number.
	UnknownNumber Number = iota
	// Integer is a number that a live schema or the author calls an integer.
	Integer
	// Float is a number that a live schema or the author lets have a fraction.
	Float
)

// NumberOf says what is known of the numbers in the field at a path, which may
// be a collection. It is far quicker than Lookup.
func (s *Schema) NumberOf(path string, field *schema.Schema) Number {
	t := tfschema.LeafType(field)
	switch set := s.settings[path].Type; {
	case !tfschema.IsNumber(t):
		return UnknownNumber
	case set == fieldspec.TypeFloat64:
		return Float
	case set == fieldspec.TypeInt64, t == schema.TypeInt: // Schema JSON never gives a TypeInt.
		return Integer
	}
	for _, ask := range s.live {
		switch ask(path) {
		case schema.TypeInt:
			return Integer
		case schema.TypeFloat:
			return Float
		default:
		}
	}
	return UnknownNumber
}

// A liveSchema returns the type of the values at a path, or TypeInvalid.
type liveSchema func(path string) schema.ValueType

func liveSDK(r *schema.Resource) liveSchema {
	var mu sync.Mutex
	view := tfschema.Remembering(tfschema.Seen)
	return func(path string) schema.ValueType {
		mu.Lock()
		defer mu.Unlock()
		return tfschema.LeafType(tfschema.Find(r, view, path))
	}
}

func liveFramework(r fwresource.Resource) liveSchema {
	t := sync.OnceValue(func() attr.Type {
		var resp fwresource.SchemaResponse
		r.Schema(context.Background(), fwresource.SchemaRequest{}, &resp)
		return resp.Schema.Type()
	})
	return func(path string) schema.ValueType { return tfschema.FrameworkNumber(t(), path) }
}
