// Package spec has the types of spec.references, by which a manifest fills any field from other objects.
// Generated kinds have that field once the generator has the option pipeline.ManifestReferences.
package spec

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// A Reference fills one field of forProvider.
type Reference struct {
	// Field is a path below forProvider, such as rule[0].port.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Field string `json:"field"`

	// From has the targets. A list gets an element from each, and a format a value for each verb.
	// +kubebuilder:validation:MinItems=1
	// +listType=atomic
	From []Target `json:"from"`

	// Format makes text of the values: %s is one as it is, %q one as a JSON string, and %% a percent sign.
	// +optional
	Format string `json:"format,omitempty"`
}

// A Target is an object of the same provider and namespace, or a ConfigMap.
type Target struct {
	// Kind is ConfigMap, or a kind with as much of its group as tells it apart, such as Zone.dns.
	Kind string `json:"kind"`

	// Name is the object's, unless there is a selector.
	// +optional
	Name string `json:"name,omitempty"`

	// Selector picks objects by their labels.
	// +optional
	Selector *xpv2.Selector `json:"selector,omitempty"`

	// Attribute is a path below status.atProvider. The default is the external name.
	// +optional
	Attribute string `json:"attribute,omitempty"`

	// Key is that of a ConfigMap.
	// +optional
	Key string `json:"key,omitempty"`

	// Namespace is that of a ConfigMap, for an object that has none itself.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Policy is that of a target that is named.
	// +optional
	Policy *xpv2.Policy `json:"policy,omitempty"`
}

// DeepCopyInto is for the deepcopy functions of generated kinds.
func (r *Reference) DeepCopyInto(out *Reference) {
	*out = *r
	if r.From == nil {
		return
	}
	out.From = make([]Target, len(r.From))
	for i, t := range r.From {
		t.Selector, t.Policy = t.Selector.DeepCopy(), t.Policy.DeepCopy()
		out.From[i] = t
	}
}
