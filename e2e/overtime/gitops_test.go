package overtime

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/utils"

	"github.com/typedref/typedref/e2e/rig"
)

// A tool brings a manifest to the cluster.
type tool string

const (
	flux           tool = "Flux"
	kubectlApply   tool = "kubectl apply"
	kubectlReplace tool = "kubectl replace"
)

func allTools() []tool {
	return []tool{flux, kubectlApply, kubectlReplace}
}

// Management policies.
const (
	orphan  = `["Observe","Create","Update","LateInitialize"]`
	destroy = `["*"]`
)

// commitWith creates or changes a Thing that stays at the vendor when it is deleted. id is
// empty until that is known. The manifest has what Crossplane needs to outlast a replace.
func (s site) commitWith(with tool, name, id, forProvider string) rig.Object {
	s.t.Helper()
	metadata := "finalizers: [finalizer.managedresource.crossplane.io]"
	if id != "" {
		metadata += fmt.Sprintf(", annotations: {crossplane.io/external-name: %q}", id)
	}
	manifest := s.manifest("Thing", name, metadata, "name: $"+name+", "+forProvider)
	manifest = strings.Replace(manifest, "spec: {", "spec: {managementPolicies: "+orphan+", ", 1)
	rig.Eventually(s.t, func() error { return s.send(with, manifest) }) // It can meet a write of the provider's.
	return s.object("Thing", name)
}

func (s site) send(with tool, manifest string) error {
	if with == flux {
		objects, err := utils.ReadObjects(strings.NewReader(manifest))
		rig.Must(s.t, err)
		kustomize := ssa.NewResourceManager(s.Client, nil, ssa.Owner{Field: "kustomize-controller", Group: "kustomize.toolkit.fluxcd.io"})
		_, err = kustomize.ApplyAll(s.t.Context(), objects, ssa.DefaultApplyOptions())
		return err
	}
	_, err := s.Kubectl(manifest, strings.TrimPrefix(string(with), "kubectl "), "--validate=false", "-f", "-")
	if err != nil && strings.Contains(err.Error(), "NotFound") {
		_, err = s.Kubectl(manifest, "create", "--validate=false", "-f", "-")
	}
	return err
}

// startDeletingPool and finishDeletingPool do what a Pool's controller would.
func (s site) startDeletingPool(pool rig.Object, policies string) {
	s.t.Helper()
	pool.Patch(s.t, `{"metadata":{"finalizers":["example.org/vendor"]},"spec":{"managementPolicies":`+policies+`}}`)
	pool.StartDeleting(s.t)
}

func (s site) finishDeletingPool(pool rig.Object) {
	s.t.Helper()
	pool.Patch(s.t, `{"metadata":{"finalizers":null}}`)
}

func (s site) label(o rig.Object, team string) {
	s.t.Helper()
	o.Patch(s.t, s.expand(`{"metadata":{"labels":{"team":"$`+team+`"}}}`))
}

func (s site) reconcile(o rig.Object) {
	s.t.Helper()
	s.provider.Reconcile(s.t, o)
}

func toJSON[T any](v T) string {
	text, _ := json.Marshal(v) // The tests' types all encode.
	return string(text)
}
