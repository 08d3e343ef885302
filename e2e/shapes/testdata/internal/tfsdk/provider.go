// Package tfsdk serves acme_probe, and the data source acme_next.
package tfsdk

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

type fields = map[string]*schema.Schema

func New() *schema.Provider {
	optional := func(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Optional: true} }
	secret := func(t schema.ValueType) *schema.Schema {
		return &schema.Schema{Type: t, Optional: true, Sensitive: true}
	}
	block := func(most int, of fields) *schema.Schema {
		return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: most, Elem: &schema.Resource{Schema: of}}
	}
	const integer, text = schema.TypeInt, schema.TypeString
	all := fields{
		"name": optional(text), "query": optional(text), "phrase": optional(text), "ratio": optional(schema.TypeFloat),
		"address1": optional(text), "address_1": optional(text),
		"seats":   {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: integer}},
		"pin":     secret(integer),
		"serial":  {Type: integer, Computed: true, Sensitive: true},
		"options": block(1, fields{"token_id": secret(integer), "enabled": secret(schema.TypeBool), "note": optional(text)}),
		"webhook": block(0,
			fields{"url": optional(text), "settings": {Type: schema.TypeMap, Optional: true, Sensitive: true, Elem: &schema.Schema{Type: text}}}),
		"widget": block(0,
			fields{"title": optional(text), "chart": block(1, fields{"monitor_id": optional(integer), "live": optional(schema.TypeBool)})}),
		"banner": block(0, fields{"text": optional(text), "size": optional(integer), "shown": {Type: integer, Computed: true}}),
	}
	all["banner"].Computed = true
	return &schema.Provider{
		Schema: fields{"endpoint": {Type: text, Required: true}},
		ResourcesMap: map[string]*schema.Resource{"acme_probe": {
			Schema:        all,
			CreateContext: call(http.MethodPost, all), ReadContext: call(http.MethodGet, all),
			UpdateContext: call(http.MethodPut, all), DeleteContext: call(http.MethodDelete, all),
		}},
		DataSourcesMap: map[string]*schema.Resource{"acme_next": {
			Schema: fields{"after": {Type: text, Required: true}},
			ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				after, err := strconv.Atoi(d.Get("after").(string))
				d.SetId(strconv.Itoa(after + 1))
				return diag.FromErr(err)
			},
		}},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return acme.Client{Endpoint: d.Get("endpoint").(string)}, nil
		},
	}
}

func call(method string, all fields) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		body := map[string]any{}
		for name := range all {
			body[name] = d.Get(name)
		}
		body["seats"] = d.Get("seats").(*schema.Set).List()
		// What the vendor sets.
		body["serial"] = 9007199254740555
		if method == http.MethodPost {
			body["banner"] = []any{map[string]any{"text": "welcome", "shown": 3}}
		}
		answer, err := meta.(acme.Client).Do(ctx, method, d.Id(), body)
		if err != nil {
			return diag.FromErr(err)
		}
		if answer == nil || method == http.MethodDelete {
			d.SetId("")
			return nil
		}
		d.SetId(fmt.Sprint(answer["id"]))
		for name := range all {
			if err := d.Set(name, native(answer[name])); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

func native(v any) any {
	switch v := v.(type) {
	case json.Number:
		if i, err := v.Int64(); err == nil {
			return int(i)
		}
		f, _ := v.Float64()
		return f
	case []any:
		for i := range v {
			v[i] = native(v[i])
		}
	case map[string]any:
		for k := range v {
			v[k] = native(v[k])
		}
	}
	return v
}
