package config

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

func optional(t schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: t, Optional: true}
}

func of(container, element schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: container, Optional: true, Elem: &schema.Schema{Type: element}}
}

func computed(s *schema.Schema) *schema.Schema {
	s.Computed = true
	return s
}

func pool() *schema.Resource {
	return &schema.Resource{Schema: map[string]*schema.Schema{
		"thing_id": optional(schema.TypeInt), "size": {Type: schema.TypeInt, Computed: true},
		"member_ids": {Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeInt}},
	}}
}

func thing() *schema.Resource {
	const integer, text, list, keyed = schema.TypeInt, schema.TypeString, schema.TypeList, schema.TypeMap
	fields := map[string]*schema.Schema{
		"name": optional(text), "query": optional(text), "labels": of(list, text),
		"parent_id": optional(integer), "pool_id": optional(integer),
		"ready_id": optional(integer), "either_id": optional(integer), "size": optional(integer),
		"pool_ids": of(list, integer), "more_ids": of(list, integer), "owners": of(keyed, integer),
		"member_ids": of(list, integer), "body": optional(text), "tags": of(schema.TypeSet, text),
		"zone_id": computed(optional(integer)), "kept_ids": computed(of(list, integer)),
		"port": {Type: list, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"pool_id": optional(integer)}}},
		"rule": {Type: list, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"note": optional(text), "pool_id": optional(integer), "owners": of(keyed, integer), "more_ids": of(list, integer),
			"member_ids": of(list, integer), "page": optional(text),
		}}},
	}
	return &schema.Resource{
		Schema:        fields,
		CreateContext: call(http.MethodPost, fields), ReadContext: call(http.MethodGet, fields),
		UpdateContext: call(http.MethodPut, fields), DeleteContext: call(http.MethodDelete, fields),
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
}

func call(method string, fields map[string]*schema.Schema) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		url, body := meta.(acme.Client).Endpoint+"/things", map[string]any{}
		if method != http.MethodPost {
			url += "/" + d.Id()
		}
		for name := range fields {
			body[name] = d.Get(name)
		}
		body["tags"] = d.Get("tags").(*schema.Set).List()
		text, _ := json.Marshal(body)
		req, _ := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(text))
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return diag.FromErr(err)
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusNotFound || method == http.MethodDelete {
			d.SetId("")
			return nil
		}
		if resp.StatusCode != http.StatusOK {
			return diag.Errorf("the vendor says %s", resp.Status)
		}
		var stored map[string]any
		decoder := json.NewDecoder(resp.Body)
		decoder.UseNumber()
		if err := decoder.Decode(&stored); err != nil {
			return diag.FromErr(err)
		}
		d.SetId(stored["id"].(json.Number).String())
		for name := range fields {
			if err := d.Set(name, stored[name]); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}
