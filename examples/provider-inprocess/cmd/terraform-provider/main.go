// Command terraform-provider serves Acme's provider as a plugin. Installed as
// terraform-provider-acmesdk or -acmeframework it serves that half, and under any
// other name both. config/schema.json holds the schemas of both.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfsdk"
)

// address only names the provider in logs.
const address = "acme.example/hashicorp/acme"

func main() {
	var err error
	switch name := filepath.Base(os.Args[0]); {
	case strings.HasPrefix(name, "terraform-provider-acmesdk"):
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: tfsdk.New})
	case strings.HasPrefix(name, "terraform-provider-acmeframework"):
		err = providerserver.Serve(context.Background(), tfframework.New, providerserver.ServeOpts{Address: address})
	default:
		err = serveBoth(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serveBoth(ctx context.Context) error {
	sdk, err := tf5to6server.UpgradeServer(ctx, tfsdk.New().GRPCProvider)
	if err != nil {
		return err
	}
	both, err := tf6muxserver.NewMuxServer(ctx, func() tfprotov6.ProviderServer { return sdk }, providerserver.NewProtocol6(tfframework.New()))
	if err != nil {
		return err
	}
	return tf6server.Serve(address, both.ProviderServer)
}
