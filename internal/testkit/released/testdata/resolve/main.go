// Command resolve reconciles the references of each scenario in a file, as a
// generated controller does, and prints what is stored and what Terraform gets.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"

	"github.com/crossplane/upjet/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cluster "example.com/released/apis/cluster"
	namespaced "example.com/released/apis/namespaced"
	"github.com/typedref/typedref/pkg/resolve/persist"
)

type scenario struct {
	Name    string
	Targets []json.RawMessage
	Object  json.RawMessage
}

type outcome struct {
	Name        string            `json:"name"`
	Annotations map[string]string `json:"annotations"`
	ForProvider json.RawMessage   `json:"forProvider"`
	Terraform   map[string]any    `json:"terraform"`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decode(s *runtime.Scheme, text []byte) resource.Terraformed {
	var kind metav1.TypeMeta
	must(0, json.Unmarshal(text, &kind))
	object := must(s.New(kind.GroupVersionKind())).(resource.Terraformed)
	strict := json.NewDecoder(bytes.NewReader(text))
	strict.DisallowUnknownFields()
	must(0, strict.Decode(object))
	return object
}

func main() {
	ctx, s := context.Background(), runtime.NewScheme()
	must(0, cluster.AddToScheme(s))
	must(0, namespaced.AddToScheme(s))
	var scenarios []scenario
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[1])), &scenarios))

	var outcomes []outcome
	for _, sc := range scenarios {
		object := decode(s, sc.Object)
		builder := fake.NewClientBuilder().WithScheme(s).WithObjects(object)
		for _, target := range sc.Targets {
			builder.WithObjects(decode(s, target))
		}
		kube := builder.Build()
		must(0, kube.Get(ctx, client.ObjectKeyFromObject(object), object))
		must(0, persist.NewResolver(kube).ResolveReferences(ctx, object))

		var stored struct {
			Spec struct{ ForProvider json.RawMessage }
		}
		must(0, json.Unmarshal(must(json.Marshal(object)), &stored))
		outcomes = append(outcomes, outcome{sc.Name, object.GetAnnotations(), stored.Spec.ForProvider, must(object.GetParameters())})
	}
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	must(0, out.Encode(outcomes))
}
