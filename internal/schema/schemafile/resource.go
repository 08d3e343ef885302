package schemafile

import (
	"cmp"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/registry"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// Resource returns the default config of a resource or a data source. docs may be nil.
func Resource(name string, tf *schema.Resource, docs *registry.Resource, opts ...config.ResourceOption) *config.Resource {
	// Upjet derives the group and kind from a name's words, and needs two.
	words := fieldspec.TypeName(name)
	if !strings.Contains(words, "_") {
		words += "_" + words
	}
	// Without docs, upjet's template describes the kind as "<no value>".
	r := config.DefaultResource(words, tf, nil, cmp.Or(docs, &registry.Resource{Name: name, Description: tf.Description}))
	r.Name = name
	for _, apply := range opts {
		apply(r)
	}

	if fieldspec.IsDataSource(name) {
		r.Kind += "Lookup"
		r.ExternalName = config.IdentifierFromProvider
	}
	return r
}
