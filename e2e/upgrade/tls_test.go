package upgrade

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testregistry"
)

// Between these two, the plugin moved from SDKv2 to the Plugin Framework, and key_algorithm stopped being an argument.
func TestTwoPublishedReleases(t *testing.T) {
	t.Parallel()
	next, err := os.ReadFile(rig.Plugin(t, "tls"))
	rig.Must(t, err)
	registry := testregistry.Start(t, "tls", "4.3.0", next)
	input := t.TempDir()
	testmod.Write(t, input, "typedref.yaml", `prefix: tls
module: example.com/any
resources:
  tls_private_key: {kind: Key, shortGroup: ""}
  tls_self_signed_cert:
    kind: Certificate
    shortGroup: ""
`)
	w := start(t, "tls", "--plugin", rig.OlderPlugin(t, "tls"), "--config", filepath.Join(input, "typedref.yaml"))
	w.env = []string{"SSL_CERT_FILE=" + registry.CertificateFile()}
	config := testmod.Read(t, w.dir, "typedref.yaml")
	w.edit(regexp.MustCompile(`source: .*`).FindString(config), "source: "+registry.Source())

	w.run()
	w.configure("")
	key := w.apply(old, "Key", "key", "forProvider: {algorithm: ECDSA, ecdsaCurve: P256}, writeConnectionSecretToRef: {name: key}")
	certificate := w.apply(old, "Certificate", "site", `forProvider: {keyAlgorithm: ECDSA, validityPeriodHours: 99, `+
		`allowedUses: [server_auth], subject: [{commonName: example.com}]}, `+
		`references: [{field: privateKeyPem, from: [{kind: Key, name: key, attribute: privateKeyPem}]}]`)
	certificate.WaitReady(t)
	w.provider.WaitQuiet(t)
	publicKey, pem := key.Field(t, "status.atProvider.publicKeyPem"), certificate.Field(t, "status.atProvider.certPem")
	wantIn(t, publicKey+pem, "PUBLIC KEY", "CERTIFICATE")

	_, err = w.make("upgrade", "VERSION=4.3.0")
	wantIn(t, fmt.Sprint(err), "tls_self_signed_cert.key_algorithm: can no longer be set", "for tls_self_signed_cert: version: v1alpha2")
	t.Log(err)
	w.edit("kind: Certificate\n", "kind: Certificate\n    version: v1alpha2\n")
	notes, err := w.make("upgrade", "VERSION=4.3.0")
	rig.Must(t, err)
	t.Log(notes)
	wantIn(t, notes, "`Certificate` is now `v1alpha2`", "`spec.forProvider.keyAlgorithm`: can no longer be set",
		"`status.atProvider.publicKeyFingerprintSha256`: added")
	wantIn(t, testmod.Read(t, w.dir, "config/plugin.sum"), "4.3.0")

	w.run()
	w.provider.Reconcile(t, key)
	key.WaitReady(t)
	key.WaitField(t, "status.atProvider.publicKeyPem", publicKey)
	// Only the plugin's upgrade of the state can have made this.
	wantIn(t, key.Field(t, "status.atProvider.publicKeyFingerprintSha256"), "SHA256:")

	// The new release has defaults that the old state lacks, and plans to sign again. That waits for the user.
	upgraded := w.object(now, "Certificate", "site")
	upgraded.WaitCondition(t, "Synced", "False", "requires replacing")
	upgraded.WaitField(t, "status.atProvider.certPem", pem)
	certificate.Patch(t, `{"metadata": {"annotations": {"typedref.github.io/replace": "true"}}}`)
	upgraded.WaitEvent(t, "Replaced")
	upgraded.WaitReady(t)
	certificate.WaitField(t, "spec.forProvider.keyAlgorithm", `"ECDSA"`)
	rig.Delete(t, certificate, key)
}
