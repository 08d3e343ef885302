package newprovider

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/pack"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const big = "9007199254740993" // 2^53+1

// fromDocs returns the blocks of docs/start/new.md that are in a language.
func fromDocs(t *testing.T, language string) (blocks []string) {
	page := testmod.Read(t, rig.Path("docs"), "start/new.md")
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

// scaffold returns the new repository. Its path is fixed, to keep the build cache warm.
func scaffold(t *testing.T) string {
	dir := rig.New(t, "datadog", "--plugin", rig.Plugin(t, "datadog"))
	if config := testmod.Read(t, dir, "typedref.yaml"); !strings.Contains(config, "version: 2.12.0") {
		t.Errorf("the binary's version is not in:\n%s", config)
	}
	testmod.Go(t, dir, "test", "./config") // The snapshot is right as it is written.

	slo := regexp.MustCompile(`  datadog_service_level_objective:\n(    .*\n)*`).FindString(testmod.Read(t, dir, "typedref.yaml"))
	rig.Replace(t, filepath.Join(dir, "typedref.yaml"), slo, fromDocs(t, "yaml")[0])
	testmod.Run(t, dir, "make", "reviewable")
	_, err := pack.ReadContents(t.Context(), dir)
	rig.Must(t, err)
	return dir
}

func TestFromASchemaToAReadyObject(t *testing.T) {
	dir := scaffold(t)

	binary, env := rig.Build(t, dir, "./cmd/provider"), rig.WithPlugin(filepath.Join(dir, "bin", "plugins"))

	// It starts before its CRDs are there.
	c, vendor, ports := rig.Start(t), mock.Datadog(t), rig.FreePorts(t, 2)
	metrics, health := fmt.Sprint("127.0.0.1:", ports[0]), fmt.Sprint("127.0.0.1:", ports[1])
	provider := c.Run(t, binary, append(env, "LEADER_ELECTION=true", "POD_NAMESPACE=default"),
		"--debug", "--metrics-bind-address="+metrics, "--health-probe-bind-address="+health)
	serves(t, health+"/readyz", "ok")
	rig.Eventually(t, func() error {
		_, err := c.Kubectl("", "get", "lease", "crossplane-leader-election-provider-datadog")
		return err
	})
	installCRDs(t, c, dir)

	vendor.Reserve("latency", 9007199254740993)
	vendor.Reserve("errors", 12345678)
	// Terraform would take this key for a template.
	manifests := strings.NewReplacer("YOUR-API-KEY", "hush-${file", "spec:\n  apiKeySecretRef",
		"spec:\n  apiUrl: "+vendor.URL+"\n  apiKeySecretRef").Replace(fromDocs(t, "yaml")[1])
	objects := c.Apply(t, manifests, "--server-side")
	config, latency, slo := objects[1], objects[2], objects[3]
	arrives := func(want string) {
		t.Helper()
		rig.Eventually(t, func() error {
			if got := vendor.Set("slo", slo.ExternalName(t), "monitor_ids"); got != want {
				return errors.Errorf("Datadog has %q, want %s; %s", got, want, slo.Field(t, "status.conditions"))
			}
			return nil
		})
		slo.WaitReady(t)
	}
	arrives("[" + big + "]")
	config.WaitField(t, "status.users", "2")

	second := c.Create(t, strings.ReplaceAll(strings.Split(manifests, "---\n")[2], "latency", "errors"))[0]
	slo.Patch(t, `{"spec": {"forProvider": {"monitorIdsRefs": [{"name": "latency"}, {"name": "errors"}]}}}`)
	arrives("[12345678," + big + "]")
	serves(t, metrics+"/metrics", "crossplane_managed_resource_ready")

	t.Run("kubectl finds a kind by its name", func(t *testing.T) { findsByKind(t, c) })

	// The objects go on under a provider that has gained the cluster scope.
	provider.Kill()
	addClusterScope(t, c, dir)
	upgraded := c.Run(t, rig.Build(t, dir, "./cmd/provider"), env, "--debug")
	t.Run("the other configurations", func(t *testing.T) { otherConfigs(t, c, vendor) })

	id := slo.ExternalName(t)
	for _, o := range []rig.Object{config, latency, second} {
		o.StartDeleting(t)
	}
	latency.WaitCondition(t, "Synced", "False", `ServiceLevelObjective "default/availability"`)
	if vendor.Field("monitor", big, "name") == "" {
		t.Error("the monitor went before its SLO")
	}
	slo.Delete(t)
	latency.WaitGone(t)
	second.WaitGone(t)
	if left := vendor.Field("slo", id, "name") + vendor.Field("monitor", big, "name"); left != "" {
		t.Errorf("Datadog still has %s", left)
	}
	// No garbage collector runs here to remove the usages, so they still hold it.
	config.Get(t)
	_, err := c.Kubectl("", "delete", "providerconfigusages.datadog.m.crossplane.io", "--all")
	rig.Must(t, err)
	config.WaitGone(t)
	if strings.Contains(provider.Output()+upgraded.Output(), "hush") {
		t.Error("the log shows a key")
	}
}

func findsByKind(t *testing.T, c *rig.Cluster) {
	for kind, want := range map[string]string{"monitor": "errors latency", "servicelevelobjectives": "availability"} {
		got, err := c.Kubectl("", "get", kind, "-n", "default", "-o", "jsonpath={.items[*].metadata.name}")
		if err != nil || got != want {
			t.Errorf("kubectl get %s finds %q, want %q (%v)", kind, got, want, err)
		}
	}
}

func addClusterScope(t *testing.T, c *rig.Cluster, dir string) {
	rig.Replace(t, filepath.Join(dir, "typedref.yaml"), "scopes: [namespaced]", "scopes: [cluster, namespaced]")
	testmod.Run(t, dir, "make", "generate")
	installCRDs(t, c, dir)
}

// installCRDs does as `make run` does.
func installCRDs(t *testing.T, c *rig.Cluster, dir string) {
	_, err := c.Kubectl("", "apply", "--server-side", "-f", filepath.Join(dir, "package", "crds"))
	rig.Must(t, err)
	_, err = c.Kubectl("", "wait", "--for=condition=Established", "crd", "--all")
	rig.Must(t, err)
}

// otherConfigs tries the cluster scope's, and a namespace's own.
func otherConfigs(t *testing.T, c *rig.Cluster, vendor *mock.Server) {
	const monitor = "forProvider: {name: other, type: query alert, query: q, message: m}"
	objects := c.Create(t, fmt.Sprintf(`
apiVersion: datadog.crossplane.io/v1beta1
kind: ProviderConfig
metadata: {name: default}
spec:
  apiUrl: %[1]q
  apiKeySecretRef: {namespace: default, name: datadog, key: api}
  appKeySecretRef: {namespace: default, name: datadog, key: app}
---
apiVersion: datadog.crossplane.io/v1alpha1
kind: Monitor
metadata: {name: legacy}
spec: {%[2]s}
---
apiVersion: v1
kind: Namespace
metadata: {name: team}
---
apiVersion: datadog.m.crossplane.io/v1beta1
kind: ProviderConfig
metadata: {name: own, namespace: team}
spec:
  apiUrl: %[1]q
  apiKeySecretRef: {namespace: default, name: datadog, key: api}
  appKeySecretRef: {namespace: default, name: datadog, key: app}
---
apiVersion: datadog.m.crossplane.io/v1alpha1
kind: Monitor
metadata: {name: tenant, namespace: team}
spec: {providerConfigRef: {kind: ProviderConfig, name: own}, %[2]s}
`, vendor.URL, monitor))
	legacy, tenant := objects[1], objects[4]
	legacy.WaitReady(t)
	objects[0].WaitField(t, "status.users", "1")
	tenant.WaitCondition(t, "Synced", "False", `ProviderConfig "own": spec.apiKeySecretRef: cannot read the Secret team/datadog; create it`)
	c.Create(t, "apiVersion: v1\nkind: Secret\nmetadata: {name: datadog, namespace: team}\nstringData: {api: hush-a, app: hush-b}")
	tenant.WaitReady(t)
}

func serves(t *testing.T, address, want string) {
	t.Helper()
	rig.Eventually(t, func() error {
		resp, err := http.Get("http://" + address)
		if err != nil {
			return err
		}
		defer resp.Body.Close() //nolint:errcheck // Only read.
		if body, _ := io.ReadAll(resp.Body); !strings.Contains(string(body), want) {
			return errors.Errorf("%s lacks %q", address, want)
		}
		return nil
	})
}
