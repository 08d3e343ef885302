//go:build packaged

package crossplane

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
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
	w.Object("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig", "", "default").JSONPatch(t, fmt.Sprintf(`[
		{"op": "add", "path": "%[1]s/volumes", "value": [{"name": "own", "secret": {"secretName": "authority"}}]},
		{"op": "add", "path": "%[1]s/containers/0/volumeMounts",
			"value": [{"name": "own", "subPath": "own.pem", "mountPath": "/etc/ssl/certs/own.pem"}]},
		{"op": "add", "path": "%[1]s/containers/0/securityContext",
			"value": {"runAsUser": 65532, "runAsGroup": 65532, "readOnlyRootFilesystem": true}}]`, "/spec/deploymentTemplate/spec/template/spec"))
	address := w.behindTLS(t, vendor.URL)

	_, revision := w.install(t, dir, "v0.1.0")
	w.activate(t, "monitors.datadog.m.crossplane.io")
	w.runProvider(t, revision)

	latency := w.Apply(t, fmt.Sprintf(monitor, address))[2]
	latency.WaitReady(t)
	if got := vendor.Field("monitor", latency.ExternalName(t), "name"); got == "" {
		t.Error("Datadog has no monitor")
	}
}

// behindTLS returns another address of a server, whose certificate is in the Secret authority.
func (w *world) behindTLS(t *testing.T, address string) string {
	plain, err := url.Parse(address)
	rig.Must(t, err)
	server := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(plain))
	t.Cleanup(server.Close)

	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	w.Create(t, fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: authority, namespace: %s}\nstringData: {own.pem: %q}",
		system, certificate))
	return server.URL
}
