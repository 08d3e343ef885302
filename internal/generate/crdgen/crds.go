package crdgen

import (
	"bytes"
	"encoding/json"
	"path"
	"runtime"
	"slices"
	"sync"

	"go.yaml.in/yaml/v2"
	"golang.org/x/sync/errgroup"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/internal/text/prose"
)

// crds has controller-tools' parser make each CRD. Its Generator would then convert
// the CRD to Kubernetes' internal form and back, and read its JSON with a YAML
// parser, which takes a third of the time and changes nothing.
func (o *output) crds(ctx *genall.GenerationContext) error {
	parser := &crd.Parser{Collector: ctx.Collector, Checker: ctx.Checker, AllowDangerousTypes: true}
	crd.AddKnownTypes(parser)
	for _, root := range ctx.Roots {
		parser.NeedPackage(root)
	}
	metav1 := crd.FindMetav1(ctx.Roots)
	if metav1 == nil {
		return nil
	}
	var mu sync.Mutex
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	defer writers.Wait() //nolint:errcheck // For a panic of the parser's.
	for _, kind := range crd.FindKubeKinds(parser, metav1) {
		parser.NeedCRDFor(kind, nil)
		made := parser.CustomResourceDefinitions[kind]
		clear(parser.CustomResourceDefinitions)
		clear(parser.FlattenedSchemata)
		writers.Go(func() error {
			text, err := manifest(made, o.version)
			mu.Lock()
			defer mu.Unlock()
			o.files[path.Join(layout.CRDs, made.Spec.Group+"_"+made.Spec.Names.Plural+".yaml")] = text
			return err
		})
	}
	return writers.Wait()
}

// manifest returns the file that controller-gen of that version writes.
func manifest(made extv1.CustomResourceDefinition, version string) ([]byte, error) {
	if made.Annotations == nil {
		made.Annotations = map[string]string{}
	}
	made.Annotations["controller-gen.kubebuilder.io/version"] = version
	crd.FixTopLevelMetadata(made)
	text, err := json.Marshal(made)
	if err != nil {
		return nil, err
	}
	// The guards have taken descriptions past controller-tools.
	object, err := number.Decode[map[string]any](bytes.ReplaceAll(text, []byte(prose.Guard), nil))
	if err != nil {
		return nil, err
	}
	delete(object, "status")
	tfvalue.Map(object, func(v any) any {
		if n, ok := v.(json.Number); ok {
			_ = yaml.Unmarshal([]byte(n), &v) // YAML has its own idea of which are integers.
		}
		return v
	})
	text, err = yaml.Marshal(object)
	return slices.Concat([]byte("---\n"), text), err
}
