package tfprovider

import (
	"context"
	"iter"
	"net/http"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/examples/provider-discovery/internal/acme"
)

// crud is what the resources share. T is the API's object and I its identity.
type crud[T, I any] struct {
	name   string
	client *acme.Client
	// locate returns an object's collection, its ID there, and its identity.
	locate func(T) (collection string, id int64, identity I)
}

func (c *crud[T, I]) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + c.name
}

func (c *crud[T, I]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	c.client, _ = req.ProviderData.(*acme.Client)
}

func (c *crud[T, I]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	object, err := c.call(ctx, http.MethodPost, tfsdk.State(req.Plan))
	resp.Diagnostics = c.save(ctx, object, err, &resp.State, resp.Identity)
}

func (c *crud[T, I]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	object, err := c.call(ctx, http.MethodGet, req.State)
	if errors.Is(err, acme.ErrNotFound) {
		resp.State.RemoveResource(ctx)
		return
	}
	resp.Diagnostics = c.save(ctx, object, err, &resp.State, resp.Identity)
}

func (c *crud[T, I]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	object, err := c.call(ctx, http.MethodPut, tfsdk.State(req.Plan))
	resp.Diagnostics = c.save(ctx, object, err, &resp.State, resp.Identity)
}

func (c *crud[T, I]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if _, err := c.call(ctx, http.MethodDelete, req.State); !errors.Is(err, acme.ErrNotFound) {
		resp.Diagnostics = failure(err)
	}
}

// call sends the object that a state or a plan describes.
func (c *crud[T, I]) call(ctx context.Context, method string, from tfsdk.State) (object T, err error) {
	from.Raw, err = tftypes.Transform(from.Raw, zeroUnset)
	if err != nil {
		return object, err
	}
	if diags := from.Get(ctx, &object); diags.HasError() {
		return object, errors.Errorf("cannot read the state: %v", diags)
	}
	path, id, _ := c.locate(object)
	if method != http.MethodPost {
		path += "/" + strconv.FormatInt(id, 10)
	}
	if method == http.MethodDelete {
		return object, c.client.Do(ctx, method, path, nil, nil)
	}
	err = c.client.Do(ctx, method, path, object, &object)
	return object, err
}

// zeroUnset lets the API's plain Go types hold a plan or a partial state.
func zeroUnset(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
	switch {
	case v.IsKnown() && !v.IsNull():
	case v.Type().Is(tftypes.String):
		return tftypes.NewValue(tftypes.String, ""), nil
	case v.Type().Is(tftypes.Number):
		return tftypes.NewValue(tftypes.Number, 0), nil
	}
	return v, nil
}

func (c *crud[T, I]) save(ctx context.Context, object T, err error, state *tfsdk.State, identity *tfsdk.ResourceIdentity) diag.Diagnostics {
	if err != nil {
		return failure(err)
	}
	_, _, id := c.locate(object)
	return append(state.Set(ctx, object), identity.Set(ctx, id)...)
}

// results streams the objects of a collection. describe gives an object's
// display name, and whether the list's filter takes it.
func (c *crud[T, I]) results(
	ctx context.Context, req list.ListRequest, collection string, describe func(T) (string, bool),
) iter.Seq[list.ListResult] {
	var objects []T
	if err := c.client.Do(ctx, http.MethodGet, collection, nil, &objects); err != nil {
		return list.ListResultsStreamDiagnostics(failure(err))
	}
	return func(push func(list.ListResult) bool) {
		for _, object := range objects {
			name, wanted := describe(object)
			if !wanted {
				continue
			}
			_, _, identity := c.locate(object)
			result := req.NewListResult(ctx)
			result.DisplayName = name
			result.Diagnostics.Append(result.Identity.Set(ctx, identity)...)
			if req.IncludeResource {
				result.Diagnostics.Append(result.Resource.Set(ctx, object)...)
			}
			if !push(result) {
				return
			}
		}
	}
}

func failure(err error) diag.Diagnostics {
	if err == nil {
		return nil
	}
	return diag.Diagnostics{diag.NewErrorDiagnostic("The acme API call failed", err.Error())}
}
