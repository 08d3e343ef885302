package discovery_test

import (
	"context"
	"log"
	"os"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/terraform"

	"github.com/typedref/typedref/discovery"
)

func ExampleList() {
	// These are what the provider's GetProviderNamespaced and SetupFn return.
	var (
		provider *config.Provider
		setup    terraform.Setup
	)

	results := discovery.List(context.Background(), provider, setup, discovery.Query{
		Resource:  "acme_server",
		Config:    map[string]any{"region": "eu"},
		Namespace: "default",
	})
	if err := discovery.Write(os.Stdout, os.Stderr, results); err != nil {
		log.Fatal(err)
	}
}
