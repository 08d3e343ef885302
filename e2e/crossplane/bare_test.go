//go:build packaged

package crossplane

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/typedref/typedref/e2e/mock"
	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const monitor = `apiVersion: v1
kind: Secret
metadata: {name: datadog, namespace: default}
stringData: {api: hush-a, app: hush-b}
---
apiVersion: datadog.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  apiUrl: %q
  apiKeySecretRef: {namespace: default, name: datadog, key: api}
  appKeySecretRef: {namespace: default, name: datadog, key: app}
---
apiVersion: datadog.m.crossplane.io/v1alpha1
kind: Monitor
metadata: {name: latency, namespace: default}
spec:
  forProvider: {name: latency, type: query alert, query: q, message: m}
`

func TestAnImageWithNoBaseRunsReadOnly(t *testing.T) {
	dir, inside := rig.Isolate(t, func() string {
		config := t.TempDir()
		testmod.Write(t, config, "typedref.yaml",
			"prefix: datadog\nmodule: example.com/t\nresources: {datadog_monitor: {kind: Monitor, shortGroup: ''}}\n")
		return newProvider(t, "bare", "datadog", "--config", filepath.Join(config, "typedref.yaml"))
	})
	if !inside {
		return
	}
	w, vendor := start(t), mock.Datadog(t)
	w.Object("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig", "", "default").JSONPatch(t, `[{"op": "add",
		"path": "/spec/deploymentTemplate/spec/template/spec/containers/0/securityContext",
		"value": {"runAsUser": 65532, "runAsGroup": 65532, "readOnlyRootFilesystem": true}}]`)

	_, revision := w.install(t, dir, "v0.1.0")
	w.activate(t, "monitors.datadog.m.crossplane.io")
	w.runProvider(t, revision)

	latency := w.Apply(t, fmt.Sprintf(monitor, vendor.URL))[2]
	latency.WaitReady(t)
	if got := vendor.Field("monitor", latency.ExternalName(t), "name"); got == "" {
		t.Error("Datadog has no monitor")
	}
}
