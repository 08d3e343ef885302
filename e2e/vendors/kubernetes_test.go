package vendors

import (
	"fmt"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
)

// The vendor is a second API server. Its plugin has an identity for each resource.
func TestKubernetes(t *testing.T) {
	w, vendor := generate(t, "kubernetes", "  kubernetes_config_map_v1: {kind: Settings, shortGroup: test}\n"), rig.Start(t)
	w.Create(t, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: vendor}, stringData: {token: %q}}",
		vendor.Config.BearerToken))
	w.run(fmt.Sprintf("host: %q, clusterCaCertificate: %q, tokenSecretRef: {namespace: default, name: vendor, key: token}",
		vendor.Config.Host, vendor.Config.CAData))

	read := func(name string) (found corev1.ConfigMap) {
		rig.Must(t, client.IgnoreNotFound(vendor.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, &found)))
		return found
	}
	w.live(life{
		kind: "Settings", forProvider: "metadata: {namespace: default, name: %s}, data: {mode: %s}", id: "default/%s",
		shown: "status.atProvider.data.mode",
		get:   func(name string) string { return read(name).Data["mode"] },
		set: func(name, value string) {
			const manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: %s}, data: {mode: %s}}"
			rig.Must(t, vendor.ServerSideApply(t, fmt.Sprintf(manifest, name, value), true))
		},
		// Each change raises a resourceVersion.
		writes: func() int {
			made, _ := strconv.Atoi(read("made").ResourceVersion)
			found, _ := strconv.Atoi(read("found").ResourceVersion)
			return made + found
		},
	})
}
