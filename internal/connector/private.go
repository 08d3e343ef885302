package connector

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/operation"
	"github.com/typedref/typedref/internal/connector/redact"
)

// privateState is the plugin's, which upjet's CLI client copies into an annotation.
type privateState struct {
	memory *operation.Memory
	hidden *redact.Set
}

// hide keeps one that holds a secret in memory instead.
func (p privateState) hide(tr resource.Terraformed) {
	private := tr.GetAnnotations()[resource.AnnotationKeyPrivateRawAttribute]
	p.memory.Private = ""

	// That is the Framework's form. The SDK's has only timeouts and a version.
	var values map[string][]byte
	_ = json.Unmarshal([]byte(private), &values)
	for _, v := range values {
		if p.hidden.Text(string(v)) != string(v) {
			p.memory.Private = private
			meta.RemoveAnnotations(tr, resource.AnnotationKeyPrivateRawAttribute)
		}
	}
}

// show puts it back for upjet, which plans only once the annotation stays as it is.
func (p privateState) show(tr resource.Terraformed) {
	if p.memory.Private != "" {
		meta.AddAnnotations(tr, map[string]string{resource.AnnotationKeyPrivateRawAttribute: p.memory.Private})
	}
}
