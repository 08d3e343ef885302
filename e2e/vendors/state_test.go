package vendors

import (
	"context"
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/pem"
	"os/exec"
	"strings"
	"testing"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
)

// state waits for the one Secret that keeps an object's state.
func (w *world) state(o rig.Object) (state corev1.Secret) {
	w.t.Helper()
	rig.Eventually(w.t, func() error {
		var all corev1.SecretList
		rig.Must(w.t, w.Client.List(w.t.Context(), &all, client.MatchingFields{"type": "typedref.github.io/state"}))
		for _, s := range all.Items {
			if len(s.OwnerReferences) == 1 && s.OwnerReferences[0].UID == o.Get(w.t).GetUID() {
				state = s
				return nil
			}
		}
		return errors.Errorf("%s owns no state; %s", o, o.Field(w.t, "status.conditions"))
	})
	return state
}

// publish has an object write a new connection Secret, and returns a key of it.
func (w *world) publish(o rig.Object, name, key string) string {
	w.t.Helper()
	o.Patch(w.t, `{"spec": {"writeConnectionSecretToRef": {"name": "`+name+`"}}}`)
	return w.secret(name, key)
}

func (w *world) showsNowhere(secret string) {
	w.t.Helper()
	stored, err := w.Kubectl("", "get", "managed,events", "--all-namespaces", "--output=yaml")
	rig.Must(w.t, err)
	if strings.Contains(stored+w.provider.Output(), secret) {
		w.t.Error("the secret is shown")
	}
}

func TestARandomPasswordStaysTheSame(t *testing.T) {
	w := generate(t, "random", "  random_password: {kind: Password, shortGroup: test}\n")
	w.run("")
	const spec, key = "forProvider: {length: 24, special: false}", "attribute.result"
	o := w.apply("Password", "app", "", spec)
	password := w.publish(o, "first", key)
	stays := func(name string) {
		t.Helper()
		if now := w.publish(o, name, key); now != password || len(now) != 24 {
			t.Fatalf("%s: the password %q is now %q", name, password, now)
		}
		o.WaitReady(t)
	}

	// Each new connection Secret is empty, so only the state has the password.
	w.provider.Kill()
	o.Patch(t, `{"spec": {"writeConnectionSecretToRef": {"name": "restarted"}}}`)
	w.provider.Restart(t)
	stays("restarted")

	state := w.state(o)
	rig.Must(t, w.Client.Delete(t.Context(), &state))
	rig.Eventually(t, func() error {
		w.provider.Reconcile(t, o)
		return w.Client.Get(t.Context(), client.ObjectKeyFromObject(&state), &state)
	})

	// A backup has neither status nor UIDs.
	name := o.ExternalName(t)
	w.provider.Kill()
	o.Patch(t, `{"metadata": {"finalizers": null}}`)
	o.Delete(t)
	state.OwnerReferences, state.ManagedFields = nil, nil
	rig.Must(t, w.Client.Update(t.Context(), &state))
	w.apply("Password", "app", name, spec)
	w.provider.Restart(t)
	stays("restored")

	// The message's advice: without its state, the object goes by its connection Secret.
	w.provider.Kill()
	state = w.state(o)
	state.Data["state.json.gz"] = []byte("damaged")
	rig.Must(t, w.Client.Update(t.Context(), &state))
	w.provider.Restart(t)
	o.WaitCondition(t, "Synced", "False", state.Name, "delete it to have the state made again")
	rig.Must(t, w.Client.Delete(t.Context(), &state))
	o.WaitReady(t)
	stays("rebuilt")

	w.showsNowhere(password)
	if files := w.provider.Files(t); len(files) > 0 {
		t.Errorf("the provider has written %q", files)
	}
	o.Delete(t)
	if err := w.Client.Get(t.Context(), client.ObjectKeyFromObject(&state), &state); err == nil {
		t.Error("the object is gone, and its state is not")
	}
	if w.publish(w.apply("Password", "app", "", spec), "namesake", key) == password {
		t.Error("a new object has its namesake's password")
	}

	t.Run("another plugin is refused", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
		defer cancel()
		other := exec.CommandContext(ctx, w.binary, "--plugin", rig.Plugin(t, "tls"), "--metrics-bind-address=0", "--health-probe-bind-address=0")
		other.Env = []string{"KUBECONFIG=" + w.Kubeconfig}
		out, _ := other.CombinedOutput()
		for _, want := range []string{"schema of version 3.9.0", "version 4.3.0", "random_password (which it lacks)"} {
			if !strings.Contains(string(out), want) || other.ProcessState.ExitCode() != 1 {
				t.Errorf("want exit status 1 and %q, got %s:\n%s", want, other.ProcessState, out)
			}
		}
	})
}

// This provider is started as its README says, and so finds its plugin by itself.
func TestAPrivateKeyStaysTheSame(t *testing.T) {
	w := generate(t, "tls", "  tls_private_key: {kind: Key, shortGroup: test}\ndataSources:\n  tls_public_key: {shortGroup: test}\n")
	w.provider = w.Run(t, rig.Program(t, "make"), []string{"GOFLAGS=-ldflags=-s"}, "-C", w.dir, "run", "ARGS=--debug")
	w.configure("")
	o := w.apply("Key", "site", "", "forProvider: {algorithm: ECDSA, ecdsaCurve: P256}")
	o.WaitReady(t)
	public := o.Get(t).Object["status"].(map[string]any)["atProvider"].(map[string]any)["publicKeyPem"].(string)

	// Nothing has published the private key before the restart.
	w.provider.Restart(t)
	private := w.publish(o, "late", "attribute.private_key_pem")
	block, _ := pem.Decode([]byte(private))
	key, err := x509.ParseECPrivateKey(block.Bytes)
	rig.Must(t, err)
	block, _ = pem.Decode([]byte(public))
	before, err := x509.ParsePKIXPublicKey(block.Bytes)
	rig.Must(t, err)
	if !before.(*ecdsa.PublicKey).Equal(key.Public()) {
		t.Error("the private key is not that of the public key from before the restart")
	}

	// A data source derives the same public key from a sensitive argument.
	derived := w.apply("KeyLookup", "derived", "", "forProvider: {privateKeyPemSecretRef: {name: late, key: attribute.private_key_pem}}")
	derived.WaitField(t, "status.atProvider.publicKeyPem", o.Field(t, "status.atProvider.publicKeyPem"))
	w.showsNowhere(strings.Split(private, "\n")[1])
}
