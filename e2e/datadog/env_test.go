package datadog

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/examples/provider-datadog/config"
	"github.com/typedref/typedref/pkg/pipeline"
)

// big is the first integer that a float64 cannot hold. It rounds to neighbour.
const (
	big       = "9007199254740993"
	neighbour = "9007199254740992"
)

func example(elem ...string) string {
	return rig.Path(append([]string{"examples", "provider-datadog"}, elem...)...)
}

func exampleManifest(t *testing.T, scope, name string) string {
	t.Helper()
	b, err := os.ReadFile(example("examples", scope, name))
	rig.Must(t, err)
	return string(b)
}

// A build is a provider binary and its CRDs.
type build struct {
	binary, crds string
}

// toolchain is held to generate or build. The tests start together, and would
// each compile the same packages.
var toolchain sync.Mutex

func committed(t *testing.T) build {
	t.Helper()
	toolchain.Lock()
	defer toolchain.Unlock()
	return build{rig.Build(t, example(), "./cmd/provider"), example("package", "crds")}
}

// variant generates a copy of the example with other references or options.
func variant(t *testing.T, name string, edit func(*ujconfig.Provider), opts ...pipeline.Option) build {
	t.Helper()
	toolchain.Lock()
	defer toolchain.Unlock()
	dir := rig.CopyModule(t, example(), "datadog-"+name)
	cluster, namespaced := config.GetProvider(), config.GetProviderNamespaced()
	if edit != nil {
		edit(cluster)
		edit(namespaced)
	}
	rig.Must(t, pipeline.Generate(cluster, namespaced, dir, append(opts, pipeline.WithCRDs(), pipeline.WithOutput(io.Discard))...))
	return build{rig.Build(t, dir, "./cmd/provider"), filepath.Join(dir, "package", "crds")}
}

// An env is a cluster, a provider and the Datadog that it talks to.
type env struct {
	*rig.Cluster
	provider *rig.Provider
	vendor   *mock.Server
}

// clusters bounds how many run at once. Terraform is bound by CPU, and more
// would only make each case wait longer for its turn.
var clusters = make(chan struct{}, 2*runtime.NumCPU())

func start(t *testing.T, b build) *env {
	t.Helper()
	clusters <- struct{}{}
	t.Cleanup(func() { <-clusters })
	e := &env{vendor: mock.Datadog(t), Cluster: rig.Start(t)}
	e.InstallCRDs(t, b.crds)
	e.Create(t, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {namespace: default, name: datadog}
stringData:
  credentials: '{"api_key": "k", "app_key": "k", "api_url": %q}'
`, e.vendor.URL))
	e.Create(t, exampleManifest(t, "cluster", "providerconfig.yaml"))
	e.Create(t, exampleManifest(t, "namespaced", "providerconfig.yaml"))
	e.run(t, b)
	return e
}

func (e *env) run(t *testing.T, b build) {
	t.Helper()
	e.provider = e.Run(t, b.binary, rig.Terraform(t), "--max-reconcile-rate=4")
}

// target makes a Monitor that Datadog has already. It is paused, which spares
// the Terraform runs of a case that only reads it.
func (e *env) target(t *testing.T, name, id string) rig.Object {
	t.Helper()
	e.vendor.Seed("monitor", `{"id":`+id+`}`)
	return e.Create(t, fmt.Sprintf(`
apiVersion: monitor.datadog.crossplane.io/v1alpha1
kind: Monitor
metadata:
  name: %s
  annotations: {crossplane.io/external-name: %q, crossplane.io/paused: "true"}
spec:
  forProvider: {name: %[1]s, type: query alert, query: q, message: m}
`, name, id))[0]
}

// slo returns an SLO's manifest. fields is the inside of a YAML flow mapping.
func slo(name, fields string) string {
	return fmt.Sprintf(`
apiVersion: slo.datadog.crossplane.io/v1alpha1
kind: ServiceLevelObjective
metadata: {name: %s}
spec:
  forProvider: {name: %[1]s, type: monitor, thresholds: [{timeframe: 7d, target: 99.9}], %s}
`, name, fields)
}

// downtime is like slo. The name is also its scope, which marks its requests.
func downtime(name, fields string) string {
	return fmt.Sprintf(`
apiVersion: monitor.datadog.crossplane.io/v1alpha1
kind: Downtime
metadata: {name: %s}
spec:
  forProvider: {scope: [%[1]s], %s}
`, name, fields)
}

// importing gives a manifest from slo or downtime an external name.
func importing(id, manifest string) string {
	return strings.Replace(manifest, "metadata: {", fmt.Sprintf("metadata: {annotations: {crossplane.io/external-name: %q}, ", id), 1)
}

func vendorKind(o rig.Object) string {
	return map[string]string{"Monitor": "monitor", "Downtime": "downtime", "ServiceLevelObjective": "slo"}[o.Kind]
}

// waitVendor waits until Datadog has a value for an object. Lists are sorted.
func (e *env) waitVendor(t *testing.T, o rig.Object, path, want string) {
	t.Helper()
	o.Wait(t, func(u *unstructured.Unstructured) error {
		if got := e.vendor.Set(vendorKind(o), meta.GetExternalName(u), path); got != want {
			return errors.Errorf("Datadog has %s = %q, want %q", path, got, want)
		}
		return nil
	})
}

// arrives waits for an object's monitor IDs in its spec, at Datadog and in its
// status. The last two hold a set, so want must be in rising order.
func (e *env) arrives(t *testing.T, o rig.Object, want string) {
	t.Helper()
	field, attribute := "monitorIds", "monitor_ids"
	if o.Kind == "Downtime" {
		field, attribute = "monitorId", "monitor_id"
	}
	o.WaitField(t, "spec.forProvider."+field, want)
	e.waitVendor(t, o, attribute, want)
	o.WaitField(t, "status.atProvider."+field, want)
	o.WaitReady(t)
}

// settle waits until an object is ready and late initialization is behind it.
// upjet takes one step a reconcile: it marks the object ready, then fills its spec.
func (e *env) settle(t *testing.T, o rig.Object) {
	t.Helper()
	o.WaitReady(t)
	e.provider.Reconcile(t, o)
	o.WaitReady(t)
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}
