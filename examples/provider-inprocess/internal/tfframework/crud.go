package tfframework

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

// crud is a resource whose state is an M.
type crud[M any] struct {
	kind       string
	attributes map[string]schema.Attribute
	toAPI      func(M) *acme.Object
	fromAPI    func(acme.Object) M
	client     acme.Client
}

func (r *crud[M]) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.kind
}

func (r *crud[M]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = r.attributes
}

func (r *crud[M]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.client, _ = req.ProviderData.(acme.Client) // Nil during validation.
}

func (r *crud[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = r.call(ctx, http.MethodPost, &req.Plan, &resp.State)
}

func (r *crud[M]) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics = r.call(ctx, http.MethodGet, nil, &resp.State)
}

func (r *crud[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = r.call(ctx, http.MethodPut, &req.Plan, &resp.State)
}

func (r *crud[M]) Delete(ctx context.Context, _ resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics = r.call(ctx, http.MethodDelete, nil, &resp.State)
}

func (r *crud[M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id, err := strconv.ParseInt(req.ID, 10, 64)
	if err != nil {
		resp.Diagnostics.AddError("Cannot import", err.Error())
		return
	}
	resp.Diagnostics = resp.State.SetAttribute(ctx, path.Root("id"), id)
}

// call sends the plan, if any, and replaces the prior state with the answer.
func (r *crud[M]) call(ctx context.Context, method string, plan *tfsdk.Plan, state *tfsdk.State) (diags diag.Diagnostics) {
	url := "/" + r.kind + "s"
	if method != http.MethodPost {
		var id int64
		diags.Append(state.GetAttribute(ctx, path.Root("id"), &id)...)
		url = fmt.Sprintf("%s/%d", url, id)
	}
	var in *acme.Object
	if plan != nil {
		var m M
		diags.Append(plan.Get(ctx, &m)...)
		in = r.toAPI(m)
	}
	if diags.HasError() {
		return diags
	}
	switch o, err := r.client.Do(ctx, method, url, in); {
	case errors.Is(err, acme.ErrNotFound):
		state.RemoveResource(ctx)
	case err != nil:
		diags.AddError("Cannot call Acme", err.Error())
	default:
		diags.Append(state.Set(ctx, r.fromAPI(o))...)
	}
	return diags
}
