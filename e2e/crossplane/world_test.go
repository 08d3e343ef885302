//go:build packaged

package crossplane

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	system = "crossplane-system"
	// All pods share one network here, so each needs ports of its own. The RBAC manager has 8080.
	providerMetrics = "127.0.0.1:8090"
)

// runtimeConfig is such as users have for providers from upjet's template.
const runtimeConfig = `apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: {name: default}
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - name: package-runtime
              args: [--enable-secret-cache, --poll, 24h, --poll-state-metric=1s]
              env: [{name: METRICS_BIND_ADDRESS, value: "` + providerMetrics + `"}]
`

// A world is a cluster with Crossplane, and a registry.
type world struct {
	*rig.Cluster

	registry string
}

// start installs a Crossplane that activates no kind by itself.
func start(t *testing.T) *world {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	// With no watch cache, a compaction would end every quiet watch of a long test.
	w := &world{rig.Start(t, "--authorization-mode=RBAC", "--etcd-compaction-interval=0"), server.Listener.Addr().String()}
	w.CollectGarbage(t, "clusterrole-aggregation-controller")

	source := strings.TrimSpace(rig.Go(t, rig.Path("e2e"), "list", "-m", "-f", "{{.Dir}}", "github.com/crossplane/crossplane/v2"))
	chart := testmod.Run(t, source, rig.Program(t, "helm"), "template", "crossplane", filepath.Join("cluster", "charts", "crossplane"),
		"--namespace", system, "--set-json", "provider.defaultActivations=[]",
		"--set", "metrics.enabled=true,metrics.port=8070,readiness.port=8071",
		"--set", "webhooks.enabled=false") // They would take the function's port.
	w.Apply(t, "apiVersion: v1\nkind: Namespace\nmetadata: {name: "+system+"}")
	_, err := w.Kubectl(chart, "apply", "--filename=-")
	rig.Must(t, err)
	w.waitAllowed(t, "system:serviceaccount:"+system+":crossplane", "create", "customresourcedefinitions")

	for _, name := range []string{"crossplane", "crossplane-rbac-manager"} {
		w.run(t, w.deployment(t, name), crossplaneImage(t, source))
	}
	w.Apply(t, runtimeConfig)
	return w
}

func (w *world) waitAllowed(t *testing.T, user, verb, resource string) {
	t.Helper()
	rig.Eventually(t, func() error {
		_, err := w.Kubectl("", "auth", "can-i", verb, resource, "--all-namespaces", "--as", user)
		return err
	})
}

// install pushes a repository's package, applies the manifest that this prints, and waits for a new revision.
func (w *world) install(t *testing.T, dir, tag string, variables ...string) (provider, revision rig.Object) {
	t.Helper()
	image := w.registry + "/acme/" + filepath.Base(dir) + ":" + tag
	out := testmod.Run(t, dir, "make", append(variables, "--no-print-directory", "push", "IMAGE="+image)...)
	_, manifest, _ := strings.Cut(out, "apiVersion:")
	provider = w.Apply(t, "apiVersion:"+manifest)[0]
	provider.WaitField(t, "status.currentIdentifier", provider.Field(t, "spec.package"))

	name := strings.Trim(provider.Field(t, "status.currentRevision"), `"`)
	return provider, w.Object("pkg.crossplane.io/v1", "ProviderRevision", "", name)
}

func (w *world) activate(t *testing.T, crds ...string) {
	t.Helper()
	w.Apply(t, fmt.Sprintf("apiVersion: apiextensions.crossplane.io/v1alpha1\nkind: ManagedResourceActivationPolicy\n"+
		"metadata: {name: used}\nspec: {activate: [%s]}", strings.Join(crds, ", ")))
	for _, name := range crds {
		w.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name).WaitCondition(t, "Established", "True")
	}
}

// runProvider starts a revision's pod, once that has its rights. A kubelet would start it again until then.
func (w *world) runProvider(t *testing.T, revision rig.Object, active ...string) pod {
	t.Helper()
	d := w.deployment(t, revision.Name)
	for _, kind := range append(active, "customresourcedefinitions") {
		w.waitAllowed(t, "system:serviceaccount:"+system+":"+d.Spec.Template.Spec.ServiceAccountName, "watch", kind)
	}

	// A pod has no address of its own here, so it serves at its Service's.
	c := &d.Spec.Template.Spec.Containers[0]
	service := w.Object("v1", "Service", system, d.Spec.Template.Labels["pkg.crossplane.io/provider"])
	c.Args = append(c.Args, "--webhook-host="+strings.Trim(service.Field(t, "spec.clusterIP"), `"`))
	return w.run(t, d, pull(t, c.Image))
}

// waitWatches waits until a pod watches each of some CRDs' kinds, and returns all that it has watched, as plural.group.
func (w *world) waitWatches(t *testing.T, p pod, crds ...string) (watched map[string]bool) {
	t.Helper()
	rig.Eventually(t, func() error {
		if !p.Running() {
			t.Fatal("the provider has ended")
		}
		watched = map[string]bool{}
		for _, r := range w.WatchesOf(t, p.account) {
			watched[strings.TrimSuffix(r.Resource+"."+r.Group, ".")] = true
		}
		for _, name := range crds {
			if !watched[name] {
				return errors.Errorf("the provider does not watch %s", name)
			}
		}
		return nil
	})
	return watched
}
