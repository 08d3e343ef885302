package types

import (
	"slices"
	"sync"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
)

// Schema is a read-only view of one resource's Terraform schema.
type Schema struct {
	resource *schema.Resource
	omitted  []string
	// sdk is set when resource is the live SDKv2 schema, not made from JSON.
	sdk bool
	// linked and framework are live schemas of a resource made from JSON.
	linked    *schema.Resource
	framework func() attr.Type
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
	// external name stands for it, or it is the implicit timeouts block.
	Omitted bool
	// Siblings are the fields of the same block, this one among them. They are
	// the schema's own and must not be changed.
	Siblings map[string]*schema.Schema
}

// Of returns the schema of a provider's resource. p may be nil.
func Of(p *config.Provider, r *config.Resource) *Schema {
	s := &Schema{
		resource: r.TerraformResource,
		omitted:  slices.Clone(r.ExternalName.OmittedFields),
		sdk:      r.ShouldUseTerraformPluginSDKClient(),
	}
	if s.resource == nil {
		s.resource = &schema.Resource{}
	}
	if fw := r.TerraformPluginFrameworkResource; fw != nil {
		s.framework = sync.OnceValue(func() attr.Type { return frameworkType(fw) })
	} else if p != nil && p.TerraformProvider != nil {
		s.linked = p.TerraformProvider.ResourcesMap[r.Name]
	}
	return s
}
