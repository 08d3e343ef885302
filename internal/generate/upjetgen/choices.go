package upjetgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/typedref/typedref/pkg/types/reference"
)

const (
	kindType = `

// %[1]s points at %[2]s.
type %[1]s struct {
%[3]s ` + "`json:\",inline\"`" + `

// Kind of the referenced object: one of %[5]s. Defaults to %[6]s.
// +kubebuilder:validation:Enum=%[7]s
// +kubebuilder:validation:Optional
Kind string ` + "`json:\"kind,omitempty\"`" + `%[8]s
}

// Parts lets the resolver read and set a %[1]s.
func (r *%[1]s) Parts() (base *%[3]s, kind *string) {
return &r.%[4]s, &r.Kind
}`
	configMapField = `

// %s
// +kubebuilder:validation:%s
// +kubebuilder:validation:Pattern=` + "`%s`" + `
%s string ` + "`json:\"%s,omitempty\"`"
	configMapParts = `

// ConfigMapParts does so for a ConfigMap.
func (r *%s) ConfigMapParts() (namespace, key *string) {
return &r.Namespace, &r.Key
}`
)

func isConfigMap(t reference.Target) bool {
	return t.ConfigMap
}

// withKind declares a reference or selector type that also names a kind. The
// CRD sets no default, which would rewrite objects stored before the kinds.
func (e refFields) withKind(typeName, base string) string {
	choices := make([]string, len(e.Targets))
	for i, t := range e.Targets {
		choices[i] = strconv.Quote(t.Kind)
	}
	_, embedded, _ := strings.Cut(base, ".")
	what, fields, methods := "one of several kinds", "", ""
	if slices.ContainsFunc(e.Targets, isConfigMap) {
		need := "Optional"
		if len(e.Targets) == 1 {
			what, need = "a key of a ConfigMap", "Required"
		}
		fields = fmt.Sprintf(configMapField, "Key of the ConfigMap's data.", need, `^[-._a-zA-Z0-9]+$`, "Key", "key")
		if !strings.HasPrefix(embedded, "Namespaced") {
			fields += fmt.Sprintf(configMapField, "Namespace of the ConfigMap.", need, `^[-a-z0-9]+$`, "Namespace", "namespace")
		}
		methods = fmt.Sprintf(configMapParts, typeName)
	}
	return fmt.Sprintf(kindType, typeName, what, base, embedded, e.kinds(", "),
		e.Targets[0].Kind, strings.Join(choices, ";"), fields) + methods
}
