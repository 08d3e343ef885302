// Command stockgen is the cmd/generator of a provider that uses plain upjet:
// the first link of the chain that typedref is measured against.
//
//	stockgen schema.json typedref.yaml DIR
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/pipeline"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/project"
)

const extractors = "github.com/crossplane/upjet/v2/pkg/resource."

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: stockgen schema.json typedref.yaml DIR")
	}
	p, err := project.Load(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	if p.Namespaced != nil {
		// Upjet edits its schemas, so the scopes cannot share them.
		p.Namespaced = project.New(p.Config, p.Schema).Namespaced
		makeStock(p.Namespaced, p.Config)
	}
	makeStock(p.Cluster, p.Config)
	pipeline.Run(p.Cluster, p.Namespaced, os.Args[3])
}

// makeStock spells the references as an author would without typedref.
func makeStock(p *config.Provider, c project.Config) {
	p.BasePackages = config.BasePackages{}
	for name, r := range p.Resources {
		for path, configured := range c.Resources[name].References {
			ref := r.References[path]
			ref.Extractor = ""
			if configured.Attribute != nil {
				ref.Extractor = extractor(p.Resources[ref.TerraformName].TerraformResource, *configured.Attribute)
			}
			r.References[path] = ref
		}
	}
}

func extractor(target *schema.Resource, attribute string) string {
	if attribute == "id" {
		return extractors + "ExtractResourceID()"
	}
	top, _, _ := strings.Cut(attribute, ".")
	field := target.Schema[top]
	return fmt.Sprintf("%sExtractParamPath(%q,%t)", extractors, attribute, field == nil || field.Computed)
}
