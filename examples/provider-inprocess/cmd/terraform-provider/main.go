// Command terraform-provider serves Acme's provider to the Terraform CLI: the
// SDK half when it is installed as terraform-provider-acmesdk, and else the
// Framework half. config/schema.json holds the schemas of both.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfframework"
	"github.com/typedref/typedref/examples/provider-inprocess/internal/tfsdk"
)

func main() {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "terraform-provider-acmesdk") {
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: tfsdk.New})
		return
	}
	// The address only names the provider in logs.
	opts := providerserver.ServeOpts{Address: "acme.example/hashicorp/acmeframework"}
	if err := providerserver.Serve(context.Background(), tfframework.New, opts); err != nil {
		log.Fatal(err)
	}
}
