// Command demo prints the provider's plan, and resolves an SLO's monitorIds with
// the generated code. A fake client stands in for the cluster, so it needs only Go.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	apis "github.com/typedref/typedref/examples/provider-datadog/apis/cluster"
	monitor "github.com/typedref/typedref/examples/provider-datadog/apis/cluster/monitor/v1alpha1"
	slo "github.com/typedref/typedref/examples/provider-datadog/apis/cluster/slo/v1alpha1"
	"github.com/typedref/typedref/examples/provider-datadog/config"
	"github.com/typedref/typedref/pkg/types/reference"
)

func main() {
	printPlan(os.Stdout)
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func printPlan(out io.Writer) {
	fmt.Fprintln(out, "\nThe plan:")
	for _, b := range reference.NewPlan(config.GetProvider()).Bindings() {
		r := b.Row()
		fmt.Fprintf(out, "  %s.%s: %s as %s, from %s (%s)\n", r.Resource, r.Path, r.CtyType, r.GoType, r.Target, r.Source)
	}
	fmt.Fprintln(out)
}

func run(ctx context.Context, out io.Writer) error {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		return err
	}
	cluster := fake.NewClientBuilder().WithScheme(scheme)
	for _, m := range []struct{ name, id string }{{"latency", "12345678"}, {"errors", "9007199254740993"}, {"typo", "abc"}} {
		target := &monitor.Monitor{ObjectMeta: metav1.ObjectMeta{Name: m.name}}
		meta.SetExternalName(target, m.id)
		cluster.WithObjects(target)
		fmt.Fprintf(out, "Monitor %s has the external name %q\n", m.name, m.id)
	}
	client := cluster.Build()

	for _, refs := range [][]xpv2.Reference{{{Name: "latency"}, {Name: "errors"}}, {{Name: "typo"}}} {
		objective := &slo.ServiceLevelObjective{}
		objective.Spec.ForProvider.MonitorIdsRefs = refs
		fmt.Fprintf(out, "\nAn SLO with monitorIdsRefs %s\n", asJSON(refs))
		if err := objective.ResolveReferences(ctx, client); err != nil {
			fmt.Fprintf(out, "  is refused: %v\n", err)
			continue
		}
		parameters, err := objective.GetParameters()
		if err != nil {
			return err
		}
		ids := objective.Spec.ForProvider.MonitorIds
		fmt.Fprintf(out, "  gets monitorIds %s, a %T\n", asJSON(ids), ids)
		fmt.Fprintf(out, "  gives Terraform %s\n", asJSON(parameters))
	}
	return nil
}

func asJSON(v any) string {
	b, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(b)
}
