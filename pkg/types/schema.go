package types

import (
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	fwresource "github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// Schema is a read-only view of one resource's Terraform schema.
type Schema struct {
	resource *schema.Resource
	omitted  []string
	settings map[string]fieldspec.Setting
	// idIsArgument is set when the spec has an id, beside that of status.
	idIsArgument bool
	// sdk is set when resource is the live SDKv2 schema, not made from JSON.
	sdk bool
	// live has the schemas that tell an integer from a float, the best first.
	live []liveSchema
	// standIn is set when the last of them cannot read, and so is not truly live.
	standIn bool
}

// Field is what the schema says of one field.
type Field struct {
	// Path has the names of the field and its blocks, and no indexes.
	Path string
	// Type is the type that Terraform sees.
	Type cty.Type
	// Go is the type that plain upjet generates.
	Go     GoType
	Number Number
	// Required is set when the field and every block around it are required.
	Required bool
	// Computed is set when the field or a block around it is computed only.
	Computed bool
	// Sensitive is set when the field or a block around it is sensitive.
	Sensitive bool
	// Omitted is set for a field that Terraform has and the CRD does not: the
	// external name stands for it, the author omits it, or it is the implicit
	// timeouts block.
	Omitted bool
	// JSON is set when the field or a block around it is folded, or is a tuple or
	// a collection of dynamic values.
	JSON bool
	// Siblings are the fields of the same block, this one among them. They are
	// the schema's own and must not be changed.
	Siblings map[string]*schema.Schema
}

// Of returns the schema of a provider's resource. p may be nil.
func Of(p *config.Provider, r *config.Resource) *Schema {
	s := &Schema{
		resource: r.TerraformResource,
		omitted:  slices.Clone(r.ExternalName.OmittedFields),
		settings: fieldspec.Settings(r),
		sdk:      r.ShouldUseTerraformPluginSDKClient(),

		idIsArgument: fieldspec.TraitsOf(r).IDIsArgument,
	}
	if s.resource == nil {
		s.resource = &schema.Resource{}
	}
	switch fw := r.TerraformPluginFrameworkResource; {
	case s.sdk:
		s.live = []liveSchema{func(string) schema.ValueType { return schema.TypeFloat }} // Or NumberOf would not ask.
		s.standIn = !canRead(s.resource)
	case fw != nil:
		s.live = []liveSchema{liveFramework(fw)}
	case p != nil && p.TerraformProvider != nil && p.TerraformProvider.ResourcesMap[r.Name] != nil:
		linked := p.TerraformProvider.ResourcesMap[r.Name]
		s.live, s.standIn = []liveSchema{liveSDK(linked)}, !canRead(linked)
	}
	return s
}

func canRead(r *schema.Resource) bool {
	return r.Read != nil || r.ReadContext != nil || r.ReadWithoutTimeout != nil //nolint:staticcheck // Older providers have only Read.
}

// WithLive returns a view that asks a live resource first what a number is.
// Either may be nil. The view ignores a TerraformProvider that is made from JSON,
// as the large providers' is while they generate: that has only floats.
func (s *Schema) WithLive(sdk *schema.Resource, framework fwresource.Resource) *Schema {
	out := *s
	if out.standIn {
		out.live, out.standIn = out.live[:len(out.live)-1], false
	}
	if sdk != nil {
		out.live = append([]liveSchema{liveSDK(sdk)}, out.live...)
	}
	if framework != nil {
		out.live = append([]liveSchema{liveFramework(framework)}, out.live...)
	}
	return &out
}
