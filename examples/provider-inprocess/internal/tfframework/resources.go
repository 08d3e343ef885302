package tfframework

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

func idAttribute() schema.Attribute {
	return schema.Int64Attribute{Computed: true, PlanModifiers: []planmodifier.Int64{int64planmodifier.UseStateForUnknown()}}
}

type network struct {
	ID     types.Int64 `tfsdk:"id"`
	Name   string      `tfsdk:"name"`
	Public types.Bool  `tfsdk:"public"`
	Quota  types.Int64 `tfsdk:"quota"`
}

func newNetwork() resource.Resource {
	return &crud[network]{
		kind: "network",
		attributes: map[string]schema.Attribute{
			"id":     idAttribute(),
			"name":   schema.StringAttribute{Required: true},
			"public": schema.BoolAttribute{Optional: true, Computed: true},
			"quota":  schema.Int64Attribute{Optional: true},
		},
		toAPI: func(n network) *acme.Object {
			return &acme.Object{Name: n.Name, Public: new(n.Public.ValueBool()), Quota: known(n.Quota)}
		},
		fromAPI: func(o acme.Object) network {
			return network{types.Int64Value(o.ID), o.Name, types.BoolPointerValue(o.Public), types.Int64PointerValue(o.Quota)}
		},
	}
}

type firewall struct {
	ID        types.Int64   `tfsdk:"id"`
	Name      string        `tfsdk:"name"`
	Public    types.Bool    `tfsdk:"public"`
	NetworkID types.Int64   `tfsdk:"network_id"`
	PeerIDs   types.Set     `tfsdk:"peer_ids"`
	ServerID  types.Int64   `tfsdk:"server_id"`
	Quota     types.Int64   `tfsdk:"quota"`
	Weight    types.Float64 `tfsdk:"weight"`
}

func newFirewall() resource.Resource {
	return &crud[firewall]{
		kind: "firewall",
		attributes: map[string]schema.Attribute{
			"id":         idAttribute(),
			"name":       schema.StringAttribute{Required: true},
			"public":     schema.BoolAttribute{Optional: true, Computed: true},
			"network_id": schema.Int64Attribute{Optional: true, Computed: true},
			"peer_ids":   schema.SetAttribute{Optional: true, Computed: true, ElementType: types.Int64Type},
			"server_id":  schema.Int64Attribute{Optional: true},
			"quota":      schema.Int64Attribute{Optional: true, Computed: true},
			"weight":     schema.Float64Attribute{Optional: true},
		},
		toAPI: func(f firewall) *acme.Object {
			o := &acme.Object{
				Name: f.Name, Public: new(f.Public.ValueBool()), NetworkID: known(f.NetworkID),
				ServerID: known(f.ServerID), Quota: known(f.Quota), Weight: f.Weight.ValueFloat64Pointer(),
			}
			for _, id := range f.PeerIDs.Elements() {
				o.PeerIDs = append(o.PeerIDs, id.(types.Int64).ValueInt64())
			}
			return o
		},
		fromAPI: func(o acme.Object) firewall {
			var peers []attr.Value
			for _, id := range o.PeerIDs {
				peers = append(peers, types.Int64Value(id))
			}
			return firewall{
				types.Int64Value(o.ID), o.Name, types.BoolPointerValue(o.Public), types.Int64PointerValue(o.NetworkID),
				types.SetValueMust(types.Int64Type, peers), types.Int64PointerValue(o.ServerID),
				types.Int64PointerValue(o.Quota), types.Float64PointerValue(o.Weight),
			}
		},
	}
}

func known(v types.Int64) *int64 {
	if v.IsUnknown() {
		return nil
	}
	return v.ValueInt64Pointer()
}
