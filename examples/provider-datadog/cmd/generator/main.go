// Command generator writes the provider's APIs, controllers and CRDs. Run it
// from the provider's folder.
package main

import (
	"log"
	"os"

	// In place of "github.com/crossplane/upjet/v2/pkg/pipeline".
	"github.com/typedref/typedref/pkg/pipeline"

	"github.com/typedref/typedref/examples/provider-datadog/config"
)

func main() {
	root, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stat("config/schema.json"); err != nil {
		log.Fatal("run the generator from the provider's folder: ", err)
	}
	pipeline.Run(config.GetProvider(), config.GetProviderNamespaced(), root, pipeline.WithCRDs())
}
