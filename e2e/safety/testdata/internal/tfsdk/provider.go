// Package tfsdk serves the vendor's accounts as logins.
package tfsdk

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

type fields = map[string]*schema.Schema

const text = schema.TypeString

func New() *schema.Provider {
	return &schema.Provider{
		// Nothing in the key's name or schema says that it is a secret.
		Schema:       fields{"endpoint": {Type: text, Required: true}, "entry": {Type: text, Required: true}},
		ResourcesMap: map[string]*schema.Resource{"acme_login": login(), "acme_synclogin": login(), "acme_ownedlogin": login()},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return acme.Client{Endpoint: d.Get("endpoint").(string), Key: d.Get("entry").(string)}, nil
		},
	}
}

func login() *schema.Resource {
	return &schema.Resource{
		Schema: fields{
			"owner":    {Type: schema.TypeFloat, Optional: true},
			"name":     {Type: text, Optional: true},
			"note":     {Type: text, Optional: true},
			"labels":   {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: text}},
			"items":    {Type: schema.TypeList, Optional: true, Computed: true, Elem: &schema.Schema{Type: text}},
			"custom":   {Type: text, Optional: true, ConflictsWith: []string{"preset"}},
			"preset":   {Type: text, Optional: true, Computed: true, ConflictsWith: []string{"custom"}},
			"code":     {Type: text, Optional: true},
			"zone":     {Type: text, Optional: true, ForceNew: true},
			"password": {Type: text, Optional: true, Sensitive: true},
			"auth": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: fields{
				"token": {Type: text, Optional: true, Sensitive: true},
			}}},
		},
		CreateContext: call(http.MethodPost), ReadContext: call(http.MethodGet),
		UpdateContext: call(http.MethodPut), DeleteContext: call(http.MethodDelete),
	}
}

func call(method string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		a, err := meta.(acme.Client).Do(ctx, method, account(d))
		if err != nil {
			return diag.FromErr(err)
		}
		if a == nil || method == http.MethodDelete {
			d.SetId("")
			return nil
		}
		d.SetId(a.ID)
		for name, v := range map[string]any{
			"owner": a.Owner, "name": a.Name, "note": a.Note, "labels": a.Labels, "items": a.Items,
			"custom": a.Custom, "preset": a.Preset, "code": a.Code, "zone": a.Zone,
		} {
			if err := d.Set(name, v); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

func account(d *schema.ResourceData) acme.Account {
	get := func(name string) string { return d.Get(name).(string) }
	a := acme.Account{
		ID: d.Id(), Owner: d.Get("owner").(float64), Name: get("name"), Note: get("note"), Labels: map[string]string{},
		Custom: get("custom"), Preset: get("preset"), Code: get("code"), Zone: get("zone"), Password: get("password"), Token: get("auth.0.token"),
	}
	for key, v := range d.Get("labels").(map[string]any) {
		a.Labels[key] = v.(string)
	}
	if raw := d.GetRawConfig(); !raw.IsNull() && !raw.GetAttr("items").IsNull() {
		a.Items = []string{}
		for _, v := range d.Get("items").([]any) {
			a.Items = append(a.Items, v.(string))
		}
	}
	return a
}
