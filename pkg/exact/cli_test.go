package exact_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/pkg/exact"
)

// The real CLI runs in e2e/inprocess. Here a script stands in for it, so that
// the test can see the state that each run starts from.
const script = `#!/bin/sh
cat terraform.tfstate >> "$1.seen"
[ "$1" = apply ] && echo '%s' > terraform.tfstate
echo '{"type":"change_summary"}'
`

// observeCLI observes twice, with a vendor that holds the given attributes. It
// returns the states that the refreshes and the plans started from.
func observeCLI(t *testing.T, hooks exact.Hooks, th *thing, attributes string) (refreshed, planned string, err error) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	state := fmt.Sprintf(`{"resources":[{"instances":[{"attributes":%s}]}]}`, attributes)
	must(t, os.WriteFile(filepath.Join(dir, "terraform"), fmt.Appendf(nil, script, state), 0o700))

	cfg := config.DefaultResource("acme_thing", &schema.Resource{Schema: map[string]*schema.Schema{"id": {Type: schema.TypeFloat}}}, nil, nil)
	cfg.ExternalName = config.IdentifierFromProvider
	store := terraform.NewWorkspaceStore(logging.NewNopLogger(), terraform.WithDisableInit(true))
	connector := hooks.NewConnector(newKube(), store, setup(terraform.Setup{}), cfg, controller.WithLogger(logging.NewNopLogger()))
	th.SetConditions(xpv2.Available())
	for i := 0; i < 2 && err == nil; i++ {
		err = reconcile(t, th, connector)
	}
	seen := func(command string) string {
		data, _ := os.ReadFile(filepath.Join(dir, string(th.UID), command+".seen")) // It may not have run.
		return string(data)
	}
	return seen("apply"), seen("plan"), err
}

func TestCLIImport(t *testing.T) {
	th := newThing(t, "9007199254740993", "{}")
	refreshed, planned, err := observeCLI(t, all, th, `{"id":9007199254740993,"peer_ids":[7,9007199254740992,9007199254740993]}`)
	must(t, err)
	const peers = `"peerIds":[7,9007199254740992,9007199254740993]}`
	wantJSON(t, "the spec", th.Spec.ForProvider, "{"+peers)
	wantJSON(t, "status", th.Status.AtProvider, `{"id":"9007199254740993",`+peers)
	wantJSON(t, "the external name", meta.GetExternalName(th), `"9007199254740993"`)
	for _, state := range []string{refreshed, planned} {
		if want := `{"id":"9007199254740993","peer_ids":[7,"9007199254740992","9007199254740993"]}`; !strings.Contains(state, want) {
			t.Errorf("Terraform started from %s, want %s", state, want)
		}
	}
}

func TestCLIReadsNothingWithoutAnID(t *testing.T) {
	refreshed, _, err := observeCLI(t, all, newThing(t, "", "{}"), `{"id":7}`)
	must(t, err)
	if first, _, _ := strings.Cut(refreshed, "version"); !strings.Contains(first, `"resources":[]`) {
		t.Errorf("the first refresh started from %s", refreshed)
	}
}

func TestCLIRefusesPastInt64(t *testing.T) {
	_, _, err := observeCLI(t, all, newThing(t, "7", "{}"), `{"id":7,"peer_ids":[1,18446744073709551615]}`)
	wantError(t, err, "status.atProvider.peerIds[1]: the vendor's value 18446744073709551615 ", "int64")
}

func TestCLIWithoutHooks(t *testing.T) {
	th := newThing(t, "7", "{}")
	_, _, err := observeCLI(t, exact.Hooks{NumericID: true}, th, `{"id":7,"owner_id":9007199254740993}`)
	must(t, err)
	wantJSON(t, "the spec", th.Spec.ForProvider, `{"ownerId":9007199254740992}`)

	_, _, err = observeCLI(t, exact.Hooks{Numbers: true}, th, `{"id":7}`)
	wantError(t, err, "cannot find id in tfstate")
}
