package testplugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// The data source t_next gives the number after one. It has none after 0, and SDKv2's then sets no ID.

func sdkNext() *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"after": {Type: schema.TypeInt, Required: true},
			"next":  {Type: schema.TypeInt, Computed: true},
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			after := d.Get("after").(int)
			if after == 0 {
				return nil
			}
			d.SetId("next")
			return diag.FromErr(d.Set("next", after+1))
		},
	}
}

func (framework) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return frameworkNext{} }}
}

type frameworkNext struct{}

func (frameworkNext) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "t_next"
}

func (frameworkNext) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]dataschema.Attribute{
		"after": dataschema.Int64Attribute{Required: true},
		"next":  dataschema.Int64Attribute{Computed: true},
	}
}

func (frameworkNext) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var after types.Int64
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("after"), &after)...)
	if after.ValueInt64() == 0 {
		resp.Diagnostics.AddError("There is nothing that matches", "")
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("next"), after.ValueInt64()+1)...)
}
