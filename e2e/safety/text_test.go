package safety

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/typedref/typedref/e2e/rig"
)

// The object's name is no Terraform identifier either.
func textStaysText(s site) {
	file := filepath.Join(s.t.TempDir(), "private")
	rig.Must(s.t, os.WriteFile(file, []byte("hush-file"), 0o600))
	call := fmt.Sprintf(`${file(%q)}`, file)
	s.setSecret("text", "hush$${x}%{y}")
	s.setSecret("text-key", "hush-key$${x}${y}")

	o := s.applyWith("1st.example.com", "labels: {credentials: "+s.name("text-key")+"}", "", fmt.Sprintf(
		`note: %q, custom: '${upper("a")}', labels: {"${k}": "Hi ${user.name} %%{ if x }"}, items: ["$${a} %%%%{b}"], passwordSecretRef: %s`,
		call, s.ref("text")))
	items := `["$${a} %%{b}"]`
	if s.cluster || s.direct {
		items = `["${a} %{b}"]` // As users have always had to write it there.
	}
	s.arrives(o, fmt.Sprintf("note=%q", call), `custom="${upper(\"a\")}"`, `labels={"${k}":"Hi ${user.name} %{ if x }"}`, "items="+items,
		`password="hush$${x}%{y}"`, `key="hush-key$${x}${y}"`)
	s.provider.Reconcile(s.t, o)
	s.wantWrites(o, 1)
	s.delete(o)
}

// An external name, what the vendor gives, and what a reference gives, are nobody's template.
func givenTextStaysText(s site) {
	id := s.name("$${id}${x}")
	s.vendor.Seed("account",
		fmt.Sprintf(`{"id": %q, "name": %q, "note": "$${a} ${b}", "items": ["%%%%{c}"], "preset": "basic"}`, id, s.name("found")))
	imported := fmt.Sprintf("annotations: {crossplane.io/external-name: %q}", id)
	found := s.applyWith("found", imported, "", "")
	found.WaitReady(s.t)
	s.provider.Reconcile(s.t, found)
	s.wantWrites(found, 0)

	s.applyWith("found", imported, "", "code: NEW")
	s.arrives(found, `code="NEW"`, `note="$${a} ${b}"`, `items=["%%{c}"]`)
	s.arrives(s.apply("referrer", "noteRef: {name: "+found.Name+"}"), fmt.Sprintf("note=%q", id))
}
