package main

import (
	"context"
	"crypto/rand"
	"net/http"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pkg/errors"
)

// sdkDataSources has gauge, which reads an item, and token, which each read makes anew.
func sdkDataSources() map[string]*schema.Resource {
	gauge := &schema.Resource{
		Schema: map[string]*schema.Schema{
			"item":   {Type: schema.TypeString, Required: true},
			"pin":    {Type: schema.TypeString, Optional: true, Sensitive: true},
			"name":   {Type: schema.TypeString, Computed: true},
			"serial": {Type: schema.TypeInt, Computed: true},
			"key":    {Type: schema.TypeString, Computed: true, Sensitive: true},
		},
		ReadContext: func(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
			return diag.FromErr(readGauge(ctx, d, api.(shelf)))
		},
	}
	token := &schema.Resource{
		Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}},
		ReadContext: func(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
			d.SetId(rand.Text())
			_, err := api.(shelf).call(ctx, http.MethodPut, d.Id(), item{"name": d.Get("name").(string)})
			return diag.FromErr(err)
		},
	}
	return map[string]*schema.Resource{"yard_gauge": gauge, "yard_token": token}
}

func readGauge(ctx context.Context, d *schema.ResourceData, api shelf) error {
	found, err := api.call(ctx, http.MethodGet, d.Get("item").(string), nil)
	if err != nil {
		return err
	}
	if found == nil {
		return errors.Errorf("no item %s opens to the pin %q", d.Get("item"), d.Get("pin"))
	}

	serial, _ := strconv.Atoi(found["serial"]) // Most items have none.
	d.SetId("gauge-" + found["name"])
	for name, v := range map[string]any{"name": found["name"], "serial": serial, "key": found["key"]} {
		if err := d.Set(name, v); err != nil {
			return err
		}
	}
	return nil
}

func (framework) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource {
			return &finder{name: "ticket", key: "id", keySchema: dataschema.Int64Attribute{Optional: true, Computed: true}}
		},
		func() datasource.DataSource {
			return &finder{name: "pebble", key: "serial", keySchema: dataschema.Int64Attribute{Computed: true}}
		},
		func() datasource.DataSource {
			return &finder{name: "badge", key: "id", keySchema: dataschema.Int64Attribute{Computed: true, Sensitive: true}}
		},
	}
}

// A finder reads the item that its key or else its argument item names, and shows that item's serial as its key.
type finder struct {
	name, key string
	keySchema dataschema.Attribute
	api       shelf
}

func (f *finder) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "yard_" + f.name
}

func (f *finder) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]dataschema.Attribute{
		f.key:  f.keySchema,
		"item": dataschema.StringAttribute{Optional: true},
		"name": dataschema.StringAttribute{Computed: true},
	}
}

func (f *finder) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	f.api, _ = req.ProviderData.(shelf) // It is nil for a validation.
}

func (f *finder) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	id := text(ctx, req.Config, f.key) + text(ctx, req.Config, "item")
	found, err := f.api.call(ctx, http.MethodGet, id, nil)
	if err != nil || found == nil {
		resp.Diagnostics.AddError("No such item", id)
		return
	}
	serial, _ := strconv.ParseInt(found["serial"], 10, 64) // Most items have none.
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(f.key), serial)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), found["name"])...)
}
