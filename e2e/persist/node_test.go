package persist

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/kinds"
	"github.com/typedref/typedref/pkg/resolve/persist"
)

// A node is one case's object, of the kind that has every shape of reference.
type node struct {
	rig.Object
	t       *testing.T
	cluster *rig.Cluster
	client  client.Client
}

// runNodes plays each case beside a target a, whose ID is 7.
func runNodes(t *testing.T, cases map[string]func(node)) {
	cluster := rig.Start(t)
	cluster.InstallCRDs(t, "testdata/nodes.yaml")
	cluster.Create(t, `
apiVersion: example.org/v1
kind: Node
metadata: {namespace: default, name: a, labels: {team: red}, annotations: {crossplane.io/external-name: "7"}}
`)
	scheme := kinds.Scheme()
	metav1.AddToGroupVersion(scheme, kinds.Kind().GroupVersion())
	c, err := client.New(cluster.Config, client.Options{Scheme: scheme})
	rig.Must(t, err)

	for name, play := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(node{cluster.Object("example.org/v1", "Node", "default", strings.ReplaceAll(name, " ", "-")), t, cluster, c})
		})
	}
}

func (n node) apply(forProvider string, flags ...string) {
	n.t.Helper()
	const manifest = "---\n{apiVersion: example.org/v1, kind: Node, metadata: {namespace: default, name: %s}, spec: {forProvider: {%s}}}"
	n.cluster.Apply(n.t, fmt.Sprintf(manifest, n.Name, forProvider), flags...)
}

func (n node) try() (*kinds.Node, error) {
	n.t.Helper()
	mg := &kinds.Node{}
	rig.Must(n.t, n.client.Get(n.t.Context(), client.ObjectKey{Namespace: n.Namespace, Name: n.Name}, mg))
	return mg, persist.NewResolver(n.client).ResolveReferences(n.t.Context(), mg)
}

func (n node) resolve() *kinds.Node {
	n.t.Helper()
	mg, err := n.try()
	rig.Must(n.t, err)
	return mg
}

// expect takes each path=JSON below forProvider. Nothing after the sign is no field.
func (n node) expect(all ...string) {
	n.t.Helper()
	for _, text := range all {
		path, want, _ := strings.Cut(text, "=")
		got := n.Field(n.t, "spec.forProvider."+path)
		if got != want {
			n.t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}

// inEachWay adds a case for both sorts of apply.
func inEachWay(cases map[string]func(node), name string, play func(n node, flags ...string)) {
	cases[name+" client side"] = func(n node) { play(n) }
	cases[name+" server side"] = func(n node) { play(n, "--server-side", "--force-conflicts") }
}
