package exact

import (
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/upjet/v2/pkg/resource"
)

// On the CLI path, upjet copies the plugin's private state into an annotation.

// hidePrivate keeps a private state that holds a secret in memory instead.
func (c *connection) hidePrivate(tr resource.Terraformed) {
	private := tr.GetAnnotations()[resource.AnnotationKeyPrivateRawAttribute]
	c.memory.Private = ""

	// That is the Framework's form. The SDK's has only timeouts and a version.
	var values map[string][]byte
	_ = json.Unmarshal([]byte(private), &values)
	for _, v := range values {
		if c.hidden.Text(string(v)) != string(v) {
			c.memory.Private = private
			meta.RemoveAnnotations(tr, resource.AnnotationKeyPrivateRawAttribute)
		}
	}
}

// showPrivate puts it back for upjet, which plans only once the annotation stays as it is.
func (c *connection) showPrivate(tr resource.Terraformed) {
	if c.memory.Private != "" {
		meta.AddAnnotations(tr, map[string]string{resource.AnnotationKeyPrivateRawAttribute: c.memory.Private})
	}
}
