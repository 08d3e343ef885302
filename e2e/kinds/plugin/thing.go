package main

import (
	"context"
	"crypto/rand"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// A thing is a resource whose attribute key has the item's ID. Its write-only pin has no version.
type thing struct {
	name, key string
	keySchema schema.Attribute
	// neverReads is set for one that, like a random value, has only its state.
	neverReads bool
	api        shelf
}

func (t *thing) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "yard_" + t.name
}

func (t *thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		t.key:  t.keySchema,
		"name": schema.StringAttribute{Required: true},
		"note": schema.StringAttribute{Optional: true},
		"zone": schema.StringAttribute{Optional: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"pin":  schema.StringAttribute{Optional: true, WriteOnly: true},
	}
}

func (t *thing) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	t.api, _ = req.ProviderData.(shelf) // It is nil for a validation.
}

type values interface {
	GetAttribute(ctx context.Context, at path.Path, target any) diag.Diagnostics
}

// text returns "" for a value that is null or unknown.
func text(ctx context.Context, from values, name string) string {
	var v attr.Value
	if from.GetAttribute(ctx, path.Root(name), &v).HasError() || v.IsNull() || v.IsUnknown() {
		return ""
	}
	if s, isString := v.(types.String); isString {
		return s.ValueString()
	}
	return v.String()
}

func (t *thing) call(ctx context.Context, problems *diag.Diagnostics, method string, state tfsdk.State, sent item) item {
	id := text(ctx, state, t.key)
	if id == "" {
		problems.AddError("The state has no "+t.key, "")
		return nil
	}
	answer, err := t.api.call(ctx, method, id, sent)
	if err != nil {
		problems.AddError(err.Error(), "")
	}
	return answer
}

func (t *thing) write(ctx context.Context, problems *diag.Diagnostics, config tfsdk.Config, state tfsdk.State) {
	sent := item{}
	for _, name := range []string{"name", "note", "zone", "pin"} {
		if v := text(ctx, config, name); v != "" {
			sent[name] = v
		}
	}
	t.call(ctx, problems, http.MethodPut, state, sent)
}

func (t *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
	if text(ctx, req.Plan, t.key) == "" {
		key := rand.Text()
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(t.key), key)...)
		if resp.Identity != nil {
			resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root(t.key), key)...)
		}
	}
	t.write(ctx, &resp.Diagnostics, req.Config, resp.State)
	if resp.Diagnostics.HasError() {
		resp.State.RemoveResource(ctx)
	}
}

func (t *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
	t.write(ctx, &resp.Diagnostics, req.Config, resp.State)
}

func (t *thing) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if t.neverReads {
		return
	}
	if resp.Identity != nil {
		resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root(t.key), text(ctx, req.State, t.key))...)
	}
	found := t.call(ctx, &resp.Diagnostics, http.MethodGet, req.State, nil)
	if found == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	for _, name := range []string{"name", "note", "zone"} {
		v := types.StringNull()
		if found[name] != "" {
			v = types.StringValue(found[name])
		}
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(name), v)...)
	}
}

func (t *thing) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	t.call(ctx, &resp.Diagnostics, http.MethodDelete, req.State, item{"name": text(ctx, req.State, "name")})
}
