package fieldspec

import (
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// DataPrefix starts the name that a data source has among a provider's resources, as it starts its address in Terraform.
const DataPrefix = "data."

// IsDataSource takes the name of a resource.
func IsDataSource(name string) bool {
	return strings.HasPrefix(name, DataPrefix)
}

// TypeName returns the plugin's name for a resource or a data source.
func TypeName(name string) string {
	return strings.TrimPrefix(name, DataPrefix)
}

// looksUpByID counts an id that is also computed, since many data sources take either that or a name.
// SDKv2 declares such an id for those that take none too, and then refuses a value itself.
func looksUpByID(r *config.Resource) bool {
	if !IsDataSource(r.Name) || r.TerraformResource == nil {
		return false
	}
	id := r.TerraformResource.Schema["id"]
	if id == nil || id.Sensitive || (id.Computed && !id.Optional) {
		return false
	}
	return id.Type == schema.TypeString || id.Type == schema.TypeInt || id.Type == schema.TypeFloat
}
