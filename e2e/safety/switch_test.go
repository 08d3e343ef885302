package safety

import "testing"

// switched has a provider on the CLI store some objects, and go on with the direct connector.
func switched(t *testing.T, cli, direct build) {
	w, clusterScoped := start(t, cli), []path{{"Login", true}, {"Seat", true}, {"Ownedlogin", true}}
	spec := func(s site, note string) string {
		owner := map[bool]string{true: "owner: 77, "}[s.kind == "Ownedlogin"]
		return owner + `items: ["$${a}"], zone: north, passwordSecretRef: ` + s.ref("kept") + ", note: " + note
	}
	w.each(t, "before", clusterScoped, func(s site) {
		s.setSecret("kept", "hush-kept")
		s.arrives(s.apply("kept", spec(s, "first")), `items=["${a}"]`)
		s.provider.Reconcile(s.t, s.object("kept"))
	})

	w.provider.Kill()
	w.run(t, direct)
	w.each(t, "after", clusterScoped, func(s site) {
		o := s.object("kept")
		name := o.ExternalName(s.t)
		s.provider.Reconcile(s.t, o)
		o.WaitField(s.t, "metadata.annotations[upjet.crossplane.io/provider-meta]", "")
		s.provider.Reconcile(s.t, o)
		o.WaitReady(s.t)
		s.wantWrites(o, 1)

		s.arrives(s.apply("kept", spec(s, "second")), `note="second"`, `items=["${a}"]`, `password="hush-kept"`)
		if now := o.ExternalName(s.t); now != name {
			s.t.Errorf("the external name %s is now %s", name, now)
		}
		s.delete(o)
	})
	w.provider.ShowsNoSecret(t)
}
