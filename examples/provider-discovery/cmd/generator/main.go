// Generator writes the provider's APIs, controllers and CRDs. Run it from the
// module's root.
package main

import (
	"log"
	"os"

	"github.com/typedref/typedref/examples/provider-discovery/config"
	"github.com/typedref/typedref/pkg/pipeline"
)

func main() {
	root, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	pipeline.Run(nil, config.GetProviderNamespaced(), root, pipeline.WithCRDs())
}
