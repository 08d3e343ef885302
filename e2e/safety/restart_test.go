package safety

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/e2e/rig"
)

const (
	externalName = "crossplane.io/external-name"
	odd, even    = "9007199254740993", "9007199254740992" // 2^53+1, and what a float64 makes of it
)

func terminatedWhileCreating(t *testing.T, w *world) {
	release := w.vendor.HoldCreations()
	defer release()
	w.each(t, "begun", allPaths(), func(s site) { s.vendorHas(s.apply("slow", "")) })

	w.provider.Terminate(t)
	rig.Eventually(t, func() error {
		if !strings.Contains(w.provider.Output(), "Shutdown signal received") {
			return errors.New("the provider is not stopping")
		}
		return nil
	})
	release()
	rig.Eventually(t, func() error {
		if w.provider.Running() {
			return errors.New("the provider has not stopped")
		}
		return nil
	})

	w.provider.Restart(t)
	w.each(t, "recorded", allPaths(), func(s site) {
		o := s.object("slow")
		s.arrives(o)
		s.wantWrites(o, 1)
	})
}

func killedWhileCreating(t *testing.T, w *world) {
	release := w.vendor.HoldCreations()
	defer release()
	w.each(t, "begun", allPaths(), func(s site) {
		made, lost := s.apply("made", ""), s.apply("lost", "")
		s.vendorHas(made)
		// The vendor has lost the second.
		s.vendor.Seed("account", fmt.Sprintf(`{"id": %q, "name": "another"}`, s.vendorHas(lost)))
		if !strings.HasPrefix(s.kind, "Sync") {
			made.WaitCondition(s.t, "Synced", "True")
			lost.WaitCondition(s.t, "Synced", "True")
		}
	})
	w.provider.Kill()
	release()
	w.provider.Restart(t)

	w.each(t, "asked", allPaths(), func(s site) {
		// A write within the reconcile is left to Crossplane's own record.
		marker, advice := "typedref.github.io/creating", []string{"is unknown", "if it is there, set the annotation " + externalName}
		if strings.HasPrefix(s.kind, "Sync") {
			marker, advice = "crossplane.io/external-create-pending", []string{"cannot determine creation result"}
		}
		made, lost := s.object("made"), s.object("lost")
		for _, o := range []rig.Object{made, lost} {
			o.WaitCondition(s.t, "Synced", "False", append(advice, marker)...)
			s.wantWrites(o, 1)
		}

		s.annotate(made, externalName, strconv.Quote(s.vendorHas(made)))
		if strings.HasPrefix(s.kind, "Sync") {
			s.annotate(made, marker, "null")
		}
		s.arrives(made)
		s.wantWrites(made, 1)

		s.annotate(lost, marker, "null")
		s.arrives(lost)
	})
}

func changedWhileDown(t *testing.T, w *world) {
	owned := []path{{"Ownedlogin", true}, {"Ownedlogin", false}}
	w.vendor.Seed("account", `{"id": "`+even+`", "name": "neighbour", "items": []}`)
	w.each(t, "created", allPaths(), func(s site) {
		s.setSecret("password", "hush-old")
		s.setSecret("token", "hush-old-token")
		s.setSecret("steady", "hush-steady")
		objects := []rig.Object{
			s.apply("rotated", "passwordSecretRef: "+s.ref("password")),
			s.apply("nested", "auth: [{tokenSecretRef: "+s.ref("token")+"}]"),
			s.apply("steady", "passwordSecretRef: "+s.ref("steady")),
			s.apply("deleted", ""),
			s.apply("lingering", "note: lingers"),
		}
		for _, o := range objects {
			s.arrives(o)
		}
	})
	w.each(t, "refused", owned, func(s site) {
		o := s.apply("refused", "owner: "+map[bool]string{true: "7", false: "8"}[s.cluster])
		s.arrives(o)
		s.apply("refused", "owner: "+odd)
		o.WaitCondition(s.t, "Synced", "False", "owner")
	})

	w.provider.Kill()
	w.each(t, "changed", allPaths(), func(s site) {
		s.setSecret("password", "hush-new")
		s.setSecret("token", "hush-new-token")
		s.setSecret("steady", "hush-steady").Patch(s.t, `{"metadata": {"labels": {"only": "touched"}}}`)
		s.object("deleted").StartDeleting(s.t)
		s.object("lingering").StartDeleting(s.t)
	})
	w.each(t, "deleted", owned, func(s site) { s.object("refused").StartDeleting(s.t) })
	w.provider.Restart(t)

	w.each(t, "caught up", allPaths(), func(s site) {
		s.arrives(s.object("rotated"), `password="hush-new"`)
		s.arrives(s.object("nested"), `token="hush-new-token"`)
		s.isDeleted(s.object("deleted"))

		s.object("lingering").WaitGone(s.t)
		s.vendorHas(s.object("lingering"), "deleted=true")

		s.provider.Reconcile(s.t, s.object("steady"))
		s.wantWrites(s.object("steady"), 1)
	})
	w.each(t, "not the neighbour", owned, func(s site) { s.isDeleted(s.object("refused")) })
	if len(w.vendor.Named("account", "neighbour")) != 1 {
		t.Error("the neighbour is gone")
	}
	w.provider.ShowsNoSecret(t)
}
