package safety

import (
	"fmt"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

func secretsAreWaitedForAndHidden(s site) {
	s.setSecret("token", `hush"<token>`)
	spec := fmt.Sprintf("passwordSecretRef: %s, auth: [{tokenSecretRef: %s}]", s.ref("password"), s.ref("token"))
	o := s.apply("secrets", spec)
	const field = "spec.forProvider.passwordSecretRef"
	o.WaitCondition(s.t, "Synced", "False", field, "default/"+s.name("password"), `create it with the key "value"`)
	s.Create(s.t, "apiVersion: v1\nkind: Secret\nmetadata: {namespace: default, name: "+s.name("password")+"}")
	o.WaitCondition(s.t, "Synced", "False", field, `has no key "value": add it`)
	s.wantWrites(o, 0)

	s.setSecret("password", "hush-one")
	s.arrives(o, `password="hush-one"`, `token="hush\"<token>"`)
	s.provider.Reconcile(s.t, o)
	// A Seat's plugin keeps the password in its private state.
	if private := o.Field(s.t, "metadata.annotations[upjet.crossplane.io/provider-meta]"); strings.Contains(private, "first") {
		s.t.Errorf("an annotation has %s", private)
	}
	password := s.setSecret("password", "hush-two")
	s.arrives(o, `password="hush-two"`)

	s.apply("secrets", spec+", note: refuse")
	o.WaitCondition(s.t, "Synced", "False", "the vendor refuses", "(hidden)", o.Name)

	password.Delete(s.t)
	o.WaitCondition(s.t, "Synced", "False", field)
	s.vendorHas(o, `password="hush-two"`)
	s.delete(o)
}

func credentialsWakeAndAreHidden(s site) {
	s.setSecret("key", "hush-valid")
	o := s.applyWith("credentials", "labels: {credentials: "+s.name("key")+"}", "", "")
	s.arrives(o, `key="hush-valid"`)
	s.provider.Reconcile(s.t, o)

	s.setSecret("key", "hush-revoked")
	o.WaitCondition(s.t, "Synced", "False", "the vendor refuses", "(hidden)")
	s.setSecret("key", "hush-renewed")
	o.WaitReady(s.t)
}

func initialSecretIsNeededOnlyToCreate(s site) {
	initial := "initProvider: {items: [], passwordSecretRef: " + s.ref("initial") + "}"
	o := s.applyWith("initial", "", initial, "")
	o.WaitCondition(s.t, "Synced", "False", "spec.initProvider.passwordSecretRef", s.name("initial"))
	secret := s.setSecret("initial", "hush-initial")
	s.arrives(o, `password="hush-initial"`, "items=[]")

	secret.Delete(s.t)
	s.applyWith("initial", "", initial, "note: later")
	s.arrives(o, `note="later"`, `password="hush-initial"`)
}

func namespaceIsDeleted(s site) {
	s.namespace = s.name("team")
	namespace := s.Create(s.t, "apiVersion: v1\nkind: Namespace\nmetadata: {name: "+s.namespace+"}")[0]
	credentials := s.secret(s.t, s.namespace, "credentials", "hush-team")
	s.setSecret("password", "hush-team-password")
	o := s.apply("tenant", "passwordSecretRef: "+s.ref("password"))
	s.arrives(o, `key="hush-team"`)

	// Only a namespace's deletion is held up.
	credentials.Delete(s.t)
	s.secret(s.t, s.namespace, "credentials", "hush-team")
	rig.Eventually(s.t, func() error {
		if credentials.Field(s.t, "metadata.finalizers") == "" {
			return errors.Errorf("%s is not held", credentials)
		}
		return nil
	})

	namespace.Delete(s.t)
	s.isDeleted(o)
}
