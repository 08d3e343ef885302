package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"github.com/pkg/errors"
)

func newSDK() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{"address": {Type: schema.TypeString, Required: true}},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return shelf(d.Get("address").(string)), nil
		},
		ResourcesMap:   map[string]*schema.Resource{"yard_tank": tank(), "yard_token": token()},
		DataSourcesMap: sdkDataSources(),
	}
}

// token is made anew by each read.
func token() *schema.Resource {
	mint := func(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
		d.SetId(rand.Text())
		_, err := api.(shelf).call(ctx, http.MethodPut, d.Id(), item{"name": d.Get("name").(string)})
		return diag.FromErr(err)
	}
	return &schema.Resource{
		Schema:        map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true, ForceNew: true}},
		CreateContext: mint, ReadContext: mint, DeleteContext: schema.NoopContext,
	}
}

// tank has blocks, timeouts and a write-only key, and cannot be imported.
func tank() *schema.Resource {
	text := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }
	filter := map[string]*schema.Schema{
		"mesh_size":       {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtMost(9)},
		"fabric":          {Type: schema.TypeString, Optional: true, Default: "wool"},
		"wide_open":       {Type: schema.TypeBool, Optional: true, ConflictsWith: []string{"filter.0.mesh_size"}},
		"key_wo":          {Type: schema.TypeString, Optional: true, WriteOnly: true, RequiredWith: []string{"filter.0.key_wo_revision"}},
		"key_wo_revision": {Type: schema.TypeInt, Optional: true, RequiredWith: []string{"filter.0.key_wo"}},
	}
	pump := map[string]*schema.Schema{"rate": text()}
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Required: true}, "lock": text(), "note": text(), "crate_id": text(),
			"tickets":   {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"ticket_id": {Type: schema.TypeInt, Optional: true},
			"labels":    {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"source":    {Type: schema.TypeString, Optional: true, ValidateFunc: validation.StringInSlice([]string{"crate_id"}, false)},
			"code":      {Type: schema.TypeString, Optional: true, ForceNew: true},
			"filter":    {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: filter}},
			"pump":      {Type: schema.TypeList, Required: true, MinItems: 2, MaxItems: 3, Elem: &schema.Resource{Schema: pump}},
			"serial":    {Type: schema.TypeInt, Optional: true},
		},
		Timeouts: &schema.ResourceTimeout{Create: new(time.Minute), Delete: new(time.Minute)},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.Get("filter.0.key_wo_revision") != 0 && d.Id() == "" && d.Get("filter.0.key_wo") == "" {
				return errors.New("the plan lacks the key")
			}
			return nil
		},
		CreateContext: writeTank, UpdateContext: writeTank, ReadContext: readTank,
		DeleteContext: func(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
			_, err := api.(shelf).call(ctx, http.MethodDelete, d.Id(), item{"name": d.Get("name").(string), "timeout": remaining(ctx)})
			return diag.FromErr(err)
		},
	}
}

func remaining(ctx context.Context) string {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline).Round(time.Minute).String()
}

func tankTexts() []string {
	return []string{"name", "lock", "note", "code", "crate_id"}
}

func writeTank(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
	sent := item{"mesh": fmt.Sprint(d.Get("filter.0.mesh_size")), "timeout": remaining(ctx)}
	for _, name := range []string{"tickets", "ticket_id", "labels", "pump"} {
		sent[name] = fmt.Sprint(d.Get(name))
	}
	for _, name := range tankTexts() {
		sent[name] = d.Get(name).(string)
	}
	if serial, isSet := d.GetOk("serial"); isSet {
		sent["serial"] = fmt.Sprint(serial)
	}
	if d.HasChange("filter.0.key_wo_revision") {
		key, problems := d.GetRawConfigAt(cty.GetAttrPath("filter").IndexInt(0).GetAttr("key_wo"))
		if !problems.HasError() && !key.IsNull() {
			sent["key"] = key.AsString()
		}
	}

	if d.Id() == "" {
		d.SetId(rand.Text())
	}
	if _, err := api.(shelf).call(ctx, http.MethodPut, d.Id(), sent); err != nil {
		return diag.FromErr(err)
	}
	return readTank(ctx, d, api)
}

func readTank(ctx context.Context, d *schema.ResourceData, api any) diag.Diagnostics {
	found, err := api.(shelf).call(ctx, http.MethodGet, d.Id(), nil)
	if err == nil && found == nil {
		d.SetId("")
		return nil
	}
	for _, name := range tankTexts() {
		if err == nil {
			err = d.Set(name, found[name])
		}
	}
	return diag.FromErr(err)
}
