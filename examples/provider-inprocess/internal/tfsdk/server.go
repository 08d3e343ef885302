package tfsdk

import (
	"context"
	"net/http"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

func server() *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name":       {Type: schema.TypeString, Required: true},
			"public":     {Type: schema.TypeBool, Optional: true, Computed: true},
			"network_id": {Type: schema.TypeInt, Optional: true, Computed: true},
			"peer_ids":   {Type: schema.TypeSet, Optional: true, Computed: true, Elem: &schema.Schema{Type: schema.TypeInt}},
			"quota":      {Type: schema.TypeInt, Optional: true, Computed: true},
			"weight":     {Type: schema.TypeFloat, Optional: true, ForceNew: true},
		},
		CreateContext: callServer(http.MethodPost),
		ReadContext:   callServer(http.MethodGet),
		UpdateContext: callServer(http.MethodPut),
		DeleteContext: callServer(http.MethodDelete),
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
}

func callServer(method string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		path := "/servers/" + d.Id()
		var in *acme.Object
		switch method {
		case http.MethodPost:
			path, in = "/servers", serverOf(d)
		case http.MethodPut:
			in = serverOf(d)
		}
		o, err := meta.(acme.Client).Do(ctx, method, path, in)
		if err != nil || method == http.MethodDelete {
			return failed(d, err)
		}
		d.SetId(strconv.FormatInt(o.ID, 10))
		return set(d, map[string]any{
			"name": o.Name, "public": o.Public, "network_id": o.NetworkID,
			"peer_ids": o.PeerIDs, "quota": o.Quota, "weight": o.Weight,
		})
	}
}

func serverOf(d *schema.ResourceData) *acme.Object {
	o := &acme.Object{
		Name:      d.Get("name").(string),
		Public:    new(d.Get("public").(bool)),
		NetworkID: optionalInt(d, "network_id"),
		Quota:     optionalInt(d, "quota"),
	}
	for _, id := range d.Get("peer_ids").(*schema.Set).List() {
		o.PeerIDs = append(o.PeerIDs, int64(id.(int)))
	}
	if weight, ok := d.GetOk("weight"); ok {
		o.Weight = new(weight.(float64))
	}
	return o
}
