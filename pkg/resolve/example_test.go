package resolve_test

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/typedref/typedref/internal/testkit/kinds"
	"github.com/typedref/typedref/pkg/resolve"
)

func Example() {
	target := &kinds.Node{}
	target.Name = "latency"
	meta.SetExternalName(target, "9007199254740993")
	cluster := fake.NewClientBuilder().WithScheme(kinds.Scheme()).WithObjects(target).Build()

	mg := &kinds.Node{}
	p := &mg.Spec.ForProvider
	p.OneRef = &xpv2.NamespacedReference{Name: "latency"}

	// This loop is the body of a generated ResolveReferences.
	toNode := resolve.Kind("example.org", "v1", "Node")
	var err error
	for r := resolve.Begin(context.Background(), cluster, mg); r.Next(&err); {
		resolve.One(&r, "spec.forProvider.one", &p.One, &p.OneRef, p.OneSelector, toNode)
	}

	fmt.Println(*p.One, err)
	// Output: 9007199254740993 <nil>
}
