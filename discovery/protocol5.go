package discovery

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/pkg/errors"
)

// serveV5 serves a provider on protocol 5, behind the interface of protocol 6.
func serveV5(ctx context.Context, p provider.Provider, limit int64) (tfprotov6.ProviderServer, error) {
	inner, ok := providerserver.NewProtocol5(p)().(v5Server)
	if !ok {
		return nil, errors.New(cannotList)
	}
	return tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return wholeRequests{inner, limit} })
}

type v5Server interface {
	tfprotov5.ProviderServer
	tfprotov5.ListResourceServer
}

// wholeRequests puts back the two fields that tf5to6server drops from a list request.
type wholeRequests struct {
	v5Server
	limit int64
}

func (s wholeRequests) ListResource(ctx context.Context, req *tfprotov5.ListResourceRequest) (*tfprotov5.ListResourceServerStream, error) {
	req.IncludeResource, req.Limit = true, s.limit
	return s.v5Server.ListResource(ctx, req)
}
