package safety

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/typedref/typedref/e2e/rig"
)

// A Seat has a private state, which a read cannot bring back.
func anotherSpellingOfItsNameKeepsTheState(s site) {
	s.setSecret("spelt", "hush-spelt")
	o := s.apply("spelt", "passwordSecretRef: "+s.ref("spelt"))
	s.arrives(o)
	state := func() string {
		s.provider.Reconcile(s.t, o)
		s.provider.Reconcile(s.t, o)
		var all corev1.SecretList
		rig.Must(s.t, s.Client.List(s.t.Context(), &all, client.MatchingFields{"type": "typedref.github.io/state"}))
		for _, secret := range all.Items {
			if secret.OwnerReferences[0].Name == o.Name {
				return string(secret.Data["state.json.gz"])
			}
		}
		return ""
	}

	before, name := state(), o.ExternalName(s.t)
	s.annotate(o, externalName, strconv.Quote("00"+name))
	o.WaitField(s.t, "metadata.annotations["+externalName+"]", strconv.Quote(name))
	if before == "" || state() != before {
		s.t.Error("the state has not been kept")
	}
}
