package testplugin

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// newSDK refuses the token "wrong". Its notes do as their text says, and show who has read them.
func newSDK() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{"token": {Type: schema.TypeString, Optional: true, Sensitive: true}},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			if d.Get("token") == "wrong" {
				return nil, diag.Errorf("process %d: the token is wrong", os.Getpid())
			}
			return d.Get("token"), nil
		},
		DataSourcesMap: map[string]*schema.Resource{"t_next": sdkNext()},
		ResourcesMap: map[string]*schema.Resource{"t_note": {
			Description: "A note.",
			Schema: map[string]*schema.Schema{
				"text":    {Type: schema.TypeString, Required: true},
				"owner":   {Type: schema.TypeInt, Optional: true, ForceNew: true},
				"reader":  {Type: schema.TypeString, Computed: true},
				"timeout": {Type: schema.TypeString, Computed: true},
			},
			SchemaVersion:  1,
			StateUpgraders: []schema.StateUpgrader{{Type: cty.Object(map[string]cty.Type{"id": cty.String}), Upgrade: renameBody}},
			Timeouts:       &schema.ResourceTimeout{Delete: new(time.Minute)},
			Importer:       &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
			CreateContext:  create, ReadContext: read, UpdateContext: read,
			DeleteContext: func(context.Context, *schema.ResourceData, any) diag.Diagnostics { return nil },
		}},
	}
}

func renameBody(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	state["text"] = state["body"]
	return state, nil
}

func create(ctx context.Context, d *schema.ResourceData, token any) diag.Diagnostics {
	if d.Get("text") == "refuse" {
		return diag.Errorf("refused")
	}
	d.SetId("1")
	if d.Get("text") == "halfway" {
		return diag.Errorf("failed halfway")
	}
	return read(ctx, d, token)
}

func read(ctx context.Context, d *schema.ResourceData, token any) diag.Diagnostics {
	switch {
	case d.Id() == "gone":
		d.SetId("")
		return nil
	case d.Get("text") == "panic":
		panic(token)
	case d.Get("text") == "wait":
		<-ctx.Done()
	}
	if err := d.Set("timeout", d.Timeout(schema.TimeoutDelete).String()); err != nil {
		return diag.FromErr(err)
	}
	return diag.FromErr(d.Set("reader", fmt.Sprint(os.Getpid(), " ", token)))
}
