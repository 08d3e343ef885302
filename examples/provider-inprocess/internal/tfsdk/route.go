package tfsdk

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

// route has the ID "<network_id>:<name>".
func route() *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name":       {Type: schema.TypeString, Required: true, ForceNew: true},
			"network_id": {Type: schema.TypeInt, Required: true, ForceNew: true},
			"via": {Type: schema.TypeList, Optional: true, Computed: true, MaxItems: 1, Elem: &schema.Resource{
				Schema: map[string]*schema.Schema{"server_id": {Type: schema.TypeInt, Required: true}},
			}},
		},
		CreateContext: putRoute,
		ReadContext:   readRoute,
		UpdateContext: putRoute,
		DeleteContext: func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			_, err := meta.(acme.Client).Do(ctx, http.MethodDelete, routePath(d), nil)
			return failed(d, err)
		},
	}
}

func routeID(d *schema.ResourceData) string {
	return fmt.Sprintf("%d:%s", d.Get("network_id"), d.Get("name"))
}

func routePath(d *schema.ResourceData) string {
	return "/networks/" + strings.Replace(routeID(d), ":", "/routes/", 1)
}

func putRoute(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	in := &acme.Object{Name: d.Get("name").(string), ServerID: optionalInt(d, "via.0.server_id")}
	if _, err := meta.(acme.Client).Do(ctx, http.MethodPut, routePath(d), in); err != nil {
		return diag.FromErr(err)
	}
	d.SetId(routeID(d))
	return readRoute(ctx, d, meta)
}

func readRoute(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	if d.Id() != routeID(d) {
		return diag.Errorf("the ID %q does not match the route %q", d.Id(), routeID(d))
	}
	o, err := meta.(acme.Client).Do(ctx, http.MethodGet, routePath(d), nil)
	if err != nil {
		return failed(d, err)
	}
	var via []any
	if o.ServerID != nil {
		via = append(via, map[string]any{"server_id": int(*o.ServerID)})
	}
	return set(d, map[string]any{"via": via})
}
