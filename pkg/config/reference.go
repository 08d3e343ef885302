// Package config builds references with options that upjet's config.Reference
// has no field for, and settles single fields. A reference that needs no option
// stays as it is.
//
//	import trconfig "github.com/typedref/typedref/pkg/config"
//
//	p.AddResourceConfigurator("github_actions_runner_group", func(r *config.Resource) {
//		r.References["selected_repository_ids"] = trconfig.To("github_repository",
//			trconfig.Attribute("repo_id"), trconfig.Append())
//	})
//
// The functions only describe: they edit no schema and keep no state.
// Mistakes are reported together, when the provider is generated.
package config

import (
	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/schema/refspec"
)

// To returns a reference to the Terraform resource of the given name.
func To(terraformName string, opts ...Option) config.Reference {
	return With(config.Reference{TerraformName: terraformName}, opts...)
}

// ToConfigMap returns a reference that users point at a key of a ConfigMap. It
// can also be a choice of AnyOf.
func ToConfigMap(opts ...Option) config.Reference {
	return With(config.Reference{Extractor: refspec.Spec{Source: refspec.Source{ConfigMap: true}}.Encode()}, opts...)
}

// With adds options to a reference, keeping those that it has.
func With(ref config.Reference, opts ...Option) config.Reference {
	spec, err := refspec.Decode(ref.Extractor)
	if err != nil {
		return ref // Generation reports it, with the resource and the path.
	}
	for _, o := range opts {
		if o.apply != nil {
			o.apply(&spec)
		}
	}
	ref.Extractor = spec.Encode()
	return ref
}

// AnyOf returns a reference that users can point at any one of several kinds,
// each with its own source. The first is the default, so keep it first when
// you add kinds to a published reference.
func AnyOf(choices []config.Reference, opts ...Option) config.Reference {
	spec := refspec.Spec{AnyOf: make([]refspec.Choice, len(choices))}
	for i, c := range choices {
		inner, err := refspec.Decode(c.Extractor)
		if err != nil {
			return c
		}
		misplaced := inner.FieldOptions()
		if inner.AnyOf != nil {
			misplaced = append(misplaced, "anyOf")
		}
		if c.RefFieldName != "" || c.SelectorFieldName != "" {
			misplaced = append(misplaced, "field names")
		}
		spec.AnyOf[i] = refspec.Choice{
			TerraformName: c.TerraformName,
			Type:          c.Type, //nolint:staticcheck // Deprecated upstream, and still in wide use.
			Source:        inner.Source,
			Misplaced:     misplaced,
		}
	}
	return With(config.Reference{Extractor: spec.Encode()}, opts...)
}
