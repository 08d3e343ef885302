package reference

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/pkg/types"
)

// How the default sources are shown.
const (
	externalName = "external-name"
	configMapKey = "key"
)

// A Binding is one sound reference.
type Binding struct {
	// Resource is a Terraform name, and Group the first label of its API group.
	Resource, Group string
	// Path is the field's Terraform path, without wildcards.
	Path string
	// Type is the type that Terraform sees, and Go the one that is generated.
	Type cty.Type
	Go   types.GoType
	// Reason says why Go is what it is.
	Reason string
	// Required is set when Terraform cannot create the resource without the field.
	Required bool
	// KeepFloat64 is set when the field must stay as upjet generates it.
	KeepFloat64 bool
	// Targets has one entry, or one for each kind of an AnyOf.
	Targets []Target
	// Reference is the reference as it was configured.
	Reference config.Reference
	// Options is what the helpers of pkg/config packed into its Extractor, such
	// as Append and Join.
	Options refspec.Spec
}

// A Target is a kind that a reference can point at.
type Target struct {
	// Resource and Group are empty for a kind that is not a configured resource.
	Resource, Group string
	// GoType is the Reference.Type that named the target, if one did.
	GoType string
	// ConfigMap is set for a ConfigMap's key, whose GoType is that of a ConfigMap.
	ConfigMap bool
	// Kind is the name by which users choose the target of an AnyOf.
	Kind string
	// Source is "external-name", an attribute's path, "custom" for a custom
	// extractor, "key" for a ConfigMap's, or a format with its arguments.
	Source string
}

// Name is the target's Terraform name, or else "ConfigMap" or its Go type.
func (t Target) Name() string {
	if t.ConfigMap {
		return configMapKind
	}
	return cmp.Or(t.Resource, t.GoType)
}

// A Row is a Binding as text. The targets of an AnyOf, and their sources, are
// separated by " | ".
type Row struct {
	Resource string `json:"resource"`
	Path     string `json:"path"`
	CtyType  string `json:"ctyType"`
	GoType   string `json:"goType"`
	Target   string `json:"target"`
	Source   string `json:"source"`
	Reason   string `json:"reason"`
	// Options is as in: append, join=",".
	Options string `json:"options,omitempty"`
}

// Row returns the binding as plans print it.
func (b Binding) Row() Row {
	targets, sources := make([]string, len(b.Targets)), make([]string, len(b.Targets))
	for i, t := range b.Targets {
		targets[i], sources[i] = t.Name(), t.Source
	}
	return Row{
		Resource: b.Resource, Path: b.Path, CtyType: typeexpr.TypeString(b.Type), GoType: b.Go.String(),
		Target: strings.Join(targets, " | "), Source: strings.Join(sources, " | "), Reason: b.Reason, Options: b.options(),
	}
}

func (b Binding) options() string {
	options := b.Options.FieldOptions()
	if i := slices.Index(options, "join"); i >= 0 {
		options[i] += "=" + strconv.Quote(*b.Options.Join)
	}
	if name := b.Reference.RefFieldName; name != "" {
		options = append(options, "refFieldName="+name)
	}
	if name := b.Reference.SelectorFieldName; name != "" {
		options = append(options, "selectorFieldName="+name)
	}
	return strings.Join(options, ", ")
}

// describe returns a Target's Source.
func (s source) describe() string {
	names := make([]string, len(s.values))
	for i, v := range s.values {
		names[i] = v.name
	}
	if s.format == nil {
		return strings.Join(names, ", ")
	}
	return "format(" + strconv.Quote(*s.format) + ", " + strings.Join(names, ", ") + ")"
}
