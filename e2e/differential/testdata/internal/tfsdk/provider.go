// Package tfsdk serves the vendor's records as panels.
package tfsdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

type fields = map[string]*schema.Schema

const text = schema.TypeString

func New() *schema.Provider {
	return &schema.Provider{
		Schema: fields{"endpoint": {Type: text, Required: true}},
		ResourcesMap: map[string]*schema.Resource{"acme_panel": {
			Schema:        panel(),
			Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
			Timeouts:      &schema.ResourceTimeout{Update: new(time.Minute), Delete: new(time.Minute)},
			CreateContext: call(http.MethodPost), ReadContext: call(http.MethodGet),
			UpdateContext: call(http.MethodPut), DeleteContext: call(http.MethodDelete),
			CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
				if d.HasChange("size") {
					return d.SetNewComputed("revision")
				}
				return nil
			},
		}},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return acme.Client{Endpoint: d.Get("endpoint").(string)}, nil
		},
	}
}

func panel() fields {
	texts := &schema.Schema{Type: text}
	return fields{
		"name":     {Type: text, Required: true},
		"region":   {Type: text, Optional: true, ForceNew: true},
		"note":     {Type: text, Optional: true},
		"size":     {Type: schema.TypeInt, Optional: true, Default: 3},
		"ratio":    {Type: schema.TypeFloat, Optional: true},
		"enabled":  {Type: schema.TypeBool, Optional: true, Default: true},
		"zone":     {Type: text, Optional: true, Computed: true},
		"revision": {Type: text, Computed: true},
		"tags":     {Type: schema.TypeMap, Optional: true, Elem: texts},
		"hosts":    {Type: schema.TypeSet, Optional: true, Elem: texts},
		"rule": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: fields{
			"port":     {Type: schema.TypeInt, Required: true},
			"protocol": {Type: text, Optional: true, Default: "tcp"},
			"token":    {Type: text, Computed: true},
			"limit": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
				"burst": {Type: schema.TypeInt, Optional: true, Default: 10},
			}}},
		}}},
		"member": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: fields{
			"login": {Type: text, Required: true},
			"role":  {Type: text, Optional: true},
			"token": {Type: text, Computed: true},
		}}},
	}
}

func call(method string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		values, changed := map[string]any{}, map[string]bool{}
		for name := range panel() {
			values[name], changed[name] = d.Get(name), d.HasChange(name)
			if set, isSet := values[name].(*schema.Set); isSet {
				values[name] = set.List()
				changed[name] = !set.Equal(old(d, name))
			}
		}
		seen := map[string]any{"changed": changed, "config": d.GetRawConfig().GoString(), "plan": d.GetRawPlan().GoString()}
		seen["timeouts"] = []string{d.Timeout(schema.TimeoutUpdate).String(), d.Timeout(schema.TimeoutDelete).String()}
		name := cmp.Or(d.Id(), d.Get("name").(string))
		answer, err := meta.(acme.Client).Do(ctx, method, name, values, seen)
		if err != nil {
			return diag.FromErr(err)
		}
		if answer == nil || method == http.MethodDelete {
			d.SetId("")
			return nil
		}

		decoder := json.NewDecoder(bytes.NewReader(answer))
		decoder.UseNumber()
		if err := decoder.Decode(&values); err != nil {
			return diag.FromErr(err)
		}
		d.SetId(name)
		for name := range panel() {
			if err := d.Set(name, values[name]); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

func old(d *schema.ResourceData, name string) any {
	before, _ := d.GetChange(name)
	return before
}
