package definition

import (
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/schema/refspec"
	trconfig "github.com/typedref/typedref/pkg/config"
)

func (r Reference) build() config.Reference {
	var ref config.Reference
	if r.AnyOf != nil {
		choices := make([]config.Reference, len(r.AnyOf))
		for i, c := range r.AnyOf {
			choices[i] = c.onto(config.Reference{})
		}
		ref = trconfig.AnyOf(choices)
	}
	ref.RefFieldName, ref.SelectorFieldName = r.RefFieldName, r.SelectorFieldName
	var opts []trconfig.Option
	if r.Append {
		opts = append(opts, trconfig.Append())
	}
	if r.Join != nil {
		opts = append(opts, trconfig.Join(*r.Join))
	}
	if r.KeepFloat64 {
		opts = append(opts, trconfig.KeepFloat64())
	}
	if r.Int64 {
		opts = append(opts, trconfig.Int64())
	}
	if r.WaitReady != nil && *r.WaitReady {
		opts = append(opts, trconfig.WaitReady())
	}
	return trconfig.With(r.onto(ref), opts...)
}

// readingNames has a reference read the attribute that names its target, and not the external name:
// while an object is only observed, that is whatever its import took.
func (r Reference) readingNames(targets map[string]Resource) Reference {
	read := func(c Choice) Choice {
		if name := targets[c.TerraformName].ExternalName.Attribute; name != "" && c.Attribute == nil && c.Attributes == nil {
			c.Attribute = &name
		}
		return c
	}
	r.Choice, r.AnyOf = read(r.Choice), slices.Clone(r.AnyOf)
	for i, c := range r.AnyOf {
		r.AnyOf[i] = read(c)
	}
	return r
}

// waitForTargets keeps references from taking a value out of the spec of what the vendor does not have yet.
func waitForTargets(refs config.References, configured map[string]Reference) {
	for path, ref := range refs {
		if configured[path].WaitReady == nil {
			refs[path] = trconfig.With(ref, trconfig.WaitReady())
		}
	}
}

// onto gives a reference the choice's target and source. With anyOf, those are
// mistakes, which the Plan reports.
func (c Choice) onto(ref config.Reference) config.Reference {
	spec, _ := refspec.Decode(ref.Extractor) // A helper has just encoded it.
	spec.Source = refspec.Source{Attributes: c.Attributes, Format: c.Format, ConfigMap: c.ConfigMap}
	if c.Attribute != nil {
		spec.Attributes = []string{*c.Attribute}
	}
	ref.TerraformName, ref.Extractor = c.TerraformName, spec.Encode()
	return ref
}
