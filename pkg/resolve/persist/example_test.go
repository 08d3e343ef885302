package persist_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/internal/testkit/kinds"
	"github.com/typedref/typedref/pkg/resolve/persist"
)

// A controller gives the resolver to managed.WithReferenceResolver, which calls it like this.
func ExampleNewResolver() {
	target, mg := &kinds.Node{}, &kinds.Node{}
	target.Name, mg.Name = "latency", "nightly"
	meta.SetExternalName(target, "9007199254740993")
	mg.Spec.ForProvider.OneRef = &xpv2.NamespacedReference{Name: "latency"}
	cluster := fake.NewClientBuilder().WithScheme(kinds.Scheme()).WithObjects(target, mg).Build()

	if err := persist.NewResolver(cluster).ResolveReferences(context.Background(), mg); err != nil {
		log.Fatal(err)
	}
	fmt.Println(mg.GetCondition("References").Message)
	// Output: spec.forProvider.one: 9007199254740993 from Node "latency"
}
