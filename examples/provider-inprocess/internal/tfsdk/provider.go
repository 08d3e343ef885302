// Package tfsdk is the half of Acme's Terraform provider that is written with
// the Plugin SDK v2: acme_server and acme_route.
package tfsdk

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

// New returns the provider. Its meta is an acme.Client.
func New() *schema.Provider {
	return &schema.Provider{
		Schema:       map[string]*schema.Schema{"endpoint": {Type: schema.TypeString, Required: true}},
		ResourcesMap: map[string]*schema.Resource{"acme_server": server(), "acme_route": route()},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return acme.Client{Endpoint: d.Get("endpoint").(string)}, nil
		},
	}
}

// failed reports an error, or marks the resource as gone.
func failed(d *schema.ResourceData, err error) diag.Diagnostics {
	if errors.Is(err, acme.ErrNotFound) {
		d.SetId("")
		return nil
	}
	return diag.FromErr(err)
}

func set(d *schema.ResourceData, values map[string]any) diag.Diagnostics {
	for key, v := range values {
		if err := d.Set(key, v); err != nil {
			return diag.FromErr(err)
		}
	}
	return nil
}

func optionalInt(d *schema.ResourceData, key string) *int64 {
	if v, ok := d.GetOk(key); ok {
		return new(int64(v.(int)))
	}
	return nil
}
