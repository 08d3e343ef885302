package suggest

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	guess "github.com/typedref/typedref/internal/suggest"
	"github.com/typedref/typedref/pkg/types"
)

// resources describes the provider to the rules. Its references are left out,
// so adding one suggestion never changes the others.
func resources(p *config.Provider) []guess.Resource {
	var out []guess.Resource
	for name, r := range p.Resources {
		if r == nil || r.TerraformResource == nil {
			continue
		}
		top := r.TerraformResource.Schema
		out = append(out, guess.Resource{
			Name:             name,
			Type:             fieldspec.TypeName(name),
			IsLookUp:         fieldspec.IsDataSource(name),
			Fields:           fieldsOf(p, r),
			ExternalNameIsID: r.ExternalName.DisableNameInitializer,
			SignsIn:          top["password"] != nil || top["login"] != nil,
		})
	}
	return out
}

func fieldsOf(p *config.Provider, r *config.Resource) []guess.Field {
	var fields []guess.Field
	resource := types.Of(p, r)
	// A schema that is too deep gives the fields that were reached.
	_ = tfschema.Walk(r.TerraformResource, tfschema.Referable, func(n tfschema.Node) bool {
		s := n.Schema
		if s == nil {
			return false
		}
		if tfschema.Block(s) != nil {
			return s.Optional || !s.Computed
		}
		f, err := resource.Lookup(n.Path)
		if err != nil || f.Path != n.Path || f.Sensitive || f.JSON || f.Go.Elem == "" || f.Go.Elem == types.Bool || f.Number == types.Float {
			return false
		}
		fields = append(fields, guess.Field{
			Path:        n.Path,
			Description: s.Description,
			Number:      f.Go.Elem != types.String,
			Many:        f.Go.Shape != types.Scalar,
			Map:         f.Go.Shape == types.Map,
			Input:       !f.Computed,
			Computed:    f.Computed || s.Computed,
			Required:    f.Required,
		})
		return false
	})
	return fields
}
