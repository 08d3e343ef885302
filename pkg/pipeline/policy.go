package pipeline

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	policyField = `
	// ManagementPolicy is the older form of managementPolicies. The provider does only what both allow.
	// Deprecated: Set managementPolicies, and then remove this field.
	// +kubebuilder:validation:Enum=FullControl;ObserveOnly;OrphanOnDelete
	// +kubebuilder:default=FullControl
	ManagementPolicy string ` + "`json:\"managementPolicy,omitempty\"`\n"

	policyMethod = `
// GetManagementPolicies of this %[1]s.
func (mg *%[1]s) GetManagementPolicies() %[2]s.ManagementPolicies {
	return resolve.Policies(mg.Spec.ManagementPolicy, mg.Spec.ManagementPolicies)
}
`
	// whenManaged starts each rule that an object is spared if it is only observed.
	whenManaged = `!('*' in self.managementPolicies`
)

var clusterSpec = regexp.MustCompile(`(?m)^type (\w+)Spec struct \{\n\s*(\w+)\.ClusterManagedResourceSpec\s.*\n`)

// KeepManagementPolicy keeps the field spec.managementPolicy of crossplane-runtime v1.12 in each
// cluster-scoped kind, and obeys it. Without it, an object that was stored with ObserveOnly or
// OrphanOnDelete would become fully managed. `typedref adopt` passes it if the CRDs have that field.
func KeepManagementPolicy() Option {
	return AfterTypes(func(files map[string][]byte) error {
		for name, src := range files {
			if strings.HasSuffix(name, "_types.go") {
				files[name] = withPolicy(src)
			}
		}
		return nil
	})
}

// withPolicy puts the method beside the field, so that a frozen version keeps both.
func withPolicy(src []byte) []byte {
	at := clusterSpec.FindSubmatchIndex(src)
	if at == nil || bytes.Contains(src, []byte("resolve.Policies(")) {
		return src
	}
	kind, core := src[at[2]:at[3]], src[at[4]:at[5]]
	src = slices.Concat(src[:at[1]], []byte(policyField+"\n"), src[at[1]:], fmt.Appendf(nil, policyMethod, kind, core))
	src = bytes.Replace(src, []byte("import (\n"), []byte("import (\n\t\"github.com/typedref/typedref/pkg/resolve\"\n"), 1)
	return bytes.ReplaceAll(src, []byte(`rule="`+whenManaged), []byte(`rule="self.managementPolicy == 'ObserveOnly' || `+whenManaged))
}
