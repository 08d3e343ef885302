// The plugin of the made-up vendor zoo, whose API is mock.Shelf. Its file's name says which release it is.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

type fields = map[string]*schema.Schema

func optional(t schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: t, Optional: true}
}

func main() {
	p := &schema.Provider{
		Schema: fields{"address": {Type: schema.TypeString, Required: true}},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return d.Get("address"), nil
		},
		ResourcesMap: map[string]*schema.Resource{
			"zoo_pen": firstPen(), "zoo_shed": resource(fields{}), "zoo_hut": resource(fields{}), "zoo_moat": resource(fields{}),
		},
	}
	if strings.HasSuffix(os.Args[0], "_v2.0.0") {
		p.Schema["api_token"] = optional(schema.TypeString)
		p.ResourcesMap = map[string]*schema.Resource{
			"zoo_pen": secondPen(), "zoo_shed": resource(fields{"roof": optional(schema.TypeString)}), "zoo_pond": resource(fields{}),
			"zoo_moat": resource(fields{"depth": {Type: schema.TypeInt, Optional: true, ForceNew: true, Default: 2}}),
		}
	}
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider { return p }})
}

func firstPen() *schema.Resource {
	return resource(fields{
		"size": optional(schema.TypeString), "open": optional(schema.TypeString), "zone": optional(schema.TypeString),
		"key": optional(schema.TypeString), "legacy": optional(schema.TypeString), "shed_id": optional(schema.TypeString),
		"note": optional(schema.TypeString),
		"tags": {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"gate": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{"width": optional(schema.TypeInt)}}},
	})
}

func secondPen() *schema.Resource {
	gate := fields{"span": optional(schema.TypeInt), "color": optional(schema.TypeString)}
	r := resource(fields{
		"size": optional(schema.TypeInt), "open": optional(schema.TypeBool), "home_id": optional(schema.TypeInt),
		"remark": optional(schema.TypeString),
		"zone":   {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"key":    {Type: schema.TypeString, Optional: true, Sensitive: true},
		"tags":   {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"gate":   {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: gate}},
	})
	r.SchemaVersion = 1
	r.StateUpgraders = []schema.StateUpgrader{{Type: firstPen().CoreConfigSchema().ImpliedType(), Upgrade: upgradePen}}
	return r
}

func upgradePen(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	state["home_id"], state["remark"] = state["shed_id"], state["note"]
	if state["size"] == "big" {
		state["size"] = nil
	}
	if state["zone"] != nil {
		state["zone"] = []any{state["zone"]}
	}
	gates, _ := state["gate"].([]any)
	for _, gate := range gates {
		gate.(map[string]any)["span"] = gate.(map[string]any)["width"]
	}
	return state, nil
}

// resource sends each field as text, under its name as the ID. It never reads, so its state is all that it knows.
func resource(own fields) *schema.Resource {
	call := func(method string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, address any) diag.Diagnostics {
			sent := map[string]string{}
			for name := range own {
				v := d.Get(name)
				if set, isSet := v.(*schema.Set); isSet {
					v = set.List()
				}
				sent[name] = fmt.Sprint(v)
			}
			d.SetId(sent["name"])
			body, _ := json.Marshal(sent) // It has only strings.
			req, err := http.NewRequestWithContext(ctx, method, fmt.Sprint(address, "/items/", d.Id()), bytes.NewReader(body))
			if err != nil {
				return diag.FromErr(err)
			}
			resp, err := http.DefaultClient.Do(req)
			if err != nil {
				return diag.FromErr(err)
			}
			return diag.FromErr(resp.Body.Close())
		}
	}
	own["name"] = &schema.Schema{Type: schema.TypeString, Required: true}
	return &schema.Resource{
		Schema: own, ReadContext: schema.NoopContext,
		CreateContext: call(http.MethodPut), UpdateContext: call(http.MethodPut), DeleteContext: call(http.MethodDelete),
	}
}
