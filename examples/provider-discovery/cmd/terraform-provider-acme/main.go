// Terraform-provider-acme serves the provider to Terraform, for dumping its
// schema and for `terraform query`.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/typedref/typedref/examples/provider-discovery/internal/tfprovider"
)

func main() {
	options := providerserver.ServeOpts{Address: "example.com/typedref/acme"}
	if err := providerserver.Serve(context.Background(), tfprovider.New, options); err != nil {
		log.Fatal(err)
	}
}
