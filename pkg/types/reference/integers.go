package reference

import (
	"context"

	fwprovider "github.com/hashicorp/terraform-plugin-framework/provider"
	fwresource "github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types"
)

// An IntegerSource tells integers from floats.
type IntegerSource struct {
	// SDK and Framework are live providers. They are only asked for their schemas.
	SDK       *schema.Provider
	Framework fwprovider.Provider
	// IDNames takes a number for an integer when it is named id, *_id or *_ids,
	// and no live schema knows it.
	IDNames bool
}

// Integers makes every integer an int64, with or without a reference. It asks
// the sources, and then the live schemas that the provider runs on.
func Integers(sources ...IntegerSource) Option {
	return Option{func(p *planner) {
		p.integers = true
		for _, source := range append([]IntegerSource{{}}, sources...) {
			p.idNames = p.idNames || source.IDNames
			framework := frameworkResources(source.Framework)
			for name, r := range p.resources {
				var sdk *schema.Resource
				if source.SDK != nil {
					sdk = source.SDK.ResourcesMap[name]
				}
				r.schema = r.schema.WithLive(sdk, framework[name])
			}
		}
	}}
}

func frameworkResources(provider fwprovider.Provider) map[string]fwresource.Resource {
	if provider == nil {
		return nil
	}
	ctx, byName := context.Background(), map[string]fwresource.Resource{}
	var about fwprovider.MetadataResponse
	provider.Metadata(ctx, fwprovider.MetadataRequest{}, &about)
	for _, newResource := range provider.Resources(ctx) {
		r, resp := newResource(), fwresource.MetadataResponse{}
		r.Metadata(ctx, fwresource.MetadataRequest{ProviderTypeName: about.TypeName}, &resp)
		byName[resp.TypeName] = r
	}
	return byName
}

// integerForm is the form of a number that no setting decides.
func (p *planner) integerForm(r *resource, n tfschema.Node) (fieldspec.Form, string) {
	if !p.integers || r.typedByReference(n.Path) {
		return fieldspec.Stock, ""
	}
	p.numbers++
	switch known := r.schema.NumberOf(n.Path, n.Schema); {
	case known == types.Integer:
		p.foundInteger = true
		return fieldspec.Int64, "the live schema says integer"
	case known == types.Float:
		return fieldspec.Float64, "the live schema allows a fraction"
	case p.idNames && fieldspec.NamesID(n.Name):
		return fieldspec.Int64, "a number that is named as an ID"
	}
	return fieldspec.Stock, ""
}

// typedByReference reports whether the field's reference chooses its type.
func (r *resource) typedByReference(path string) bool {
	for key, ref := range r.References {
		if types.Normalize(key) == path {
			spec, _ := refspec.Decode(ref.Extractor) // bind reports a broken one.
			return spec.KeepFloat64 || spec.Int64
		}
	}
	return false
}

func (p *planner) checkIntegers() {
	switch {
	case p.integers && p.keepFloat64:
		p.at("", "").fail("integers and keepFloat64 contradict each other: keep one, and settle single fields with their type")
	case p.numbers > 0 && !p.foundInteger && !p.idNames:
		p.at("", "").add(Warning,
			"Integers has found no integer, as happens when every schema is made from JSON: give it the live provider, or FromIDNames()")
	}
}
