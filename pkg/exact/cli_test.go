package exact_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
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
echo "$*" >> commands.seen
case "$*" in
*-refresh-only*) echo '%s' > terraform.tfstate ;;
plan*-out=*) cat ../plan > exact.tfplan ;;
*exact.tfplan) cp exact.tfplan applied.seen ;;
esac
echo '{"type":"change_summary","changes":{"change":1}}'
`

// reconcileCLI reconciles twice, with a vendor that holds the given attributes. It
// returns a reader of what the script saw.
func reconcileCLI(t *testing.T, hooks exact.Hooks, th *thing, attributes string) (seen func(string) string, err error) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	state := fmt.Sprintf(`{"resources":[{"instances":[{"attributes":%s}]}]}`, attributes)
	must(t, os.WriteFile(filepath.Join(dir, "terraform"), fmt.Appendf(nil, script, state), 0o700))

	var plan bytes.Buffer
	archive := zip.NewWriter(&plan)
	for _, name := range []string{"tfstate", "tfplan"} {
		w, err := archive.Create(name)
		must(t, err)
		fmt.Fprint(w, state)
	}
	must(t, archive.Close())
	must(t, os.WriteFile(filepath.Join(dir, "plan"), plan.Bytes(), 0o600))

	cfg := config.DefaultResource("acme_thing", &schema.Resource{Schema: map[string]*schema.Schema{"id": {Type: schema.TypeFloat}}}, nil, nil)
	cfg.ExternalName, cfg.UseAsync = config.IdentifierFromProvider, false
	store := terraform.NewWorkspaceStore(logging.NewNopLogger(), terraform.WithDisableInit(true))
	connector := hooks.NewConnector(newKube(), store, setup(terraform.Setup{}), cfg, controller.WithLogger(logging.NewNopLogger()))
	th.SetConditions(xpv2.Available())
	for i := 0; i < 2 && err == nil; i++ {
		err = reconcile(t, th, connector)
	}
	return func(command string) string {
		data, _ := os.ReadFile(filepath.Join(dir, string(th.UID), command+".seen")) // It may not have run.
		return string(data)
	}, err
}

func TestCLIImport(t *testing.T) {
	th := newThing(t, "9007199254740993", "{}")
	seen, err := reconcileCLI(t, all, th, `{"id":9007199254740993,"peer_ids":[7,9007199254740992,9007199254740993]}`)
	must(t, err)
	const peers = `"peerIds":[7,9007199254740992,9007199254740993]}`
	wantJSON(t, "the spec", th.Spec.ForProvider, "{"+peers)
	wantJSON(t, "status", th.Status.AtProvider, `{"id":"9007199254740993",`+peers)
	wantJSON(t, "the external name", meta.GetExternalName(th), `"9007199254740993"`)
	for _, state := range []string{seen("apply"), seen("plan")} {
		if want := `{"id":"9007199254740993","peer_ids":[7,"9007199254740992","9007199254740993"]}`; !strings.Contains(state, want) {
			t.Errorf("Terraform started from %s, want %s", state, want)
		}
	}
}

func TestCLIReadsNothingWithoutAnID(t *testing.T) {
	seen, err := reconcileCLI(t, all, newThing(t, "", "{}"), `{"id":7}`)
	must(t, err)
	if first, _, _ := strings.Cut(seen("apply"), "version"); !strings.Contains(first, `"resources":[]`) {
		t.Errorf("the first refresh started from %s", seen("apply"))
	}
}

func TestCLIUpdateStartsFromAQuotedState(t *testing.T) {
	seen, err := reconcileCLI(t, all, newThing(t, "7", `{"ownerId":8}`), `{"id":7,"owner_id":9007199254740993}`)
	must(t, err)
	plan, err := zip.NewReader(strings.NewReader(seen("applied")), int64(len(seen("applied"))))
	must(t, err)
	for name, want := range map[string]string{"tfstate": `"owner_id":"9007199254740993"`, "tfplan": `"owner_id":9007199254740993`} {
		if got, _ := fs.ReadFile(plan, name); !strings.Contains(string(got), want) {
			t.Errorf("the plan's %s is %s, want %s in it", name, got, want)
		}
	}
}

func TestCLICommandsChangeOnlyForLargeIntegers(t *testing.T) {
	for owner, changed := range map[string]bool{"9007199254740991": false, "9007199254740992": true} {
		attributes := `{"id":7,"note":"12345678901234567890","owner_id":` + owner + `}`
		th := newThing(t, "7", `{"ownerId":8}`)
		updated, err := reconcileCLI(t, all, th, attributes)
		must(t, err)
		th.markDeleted()
		deleted, err := reconcileCLI(t, all, th, attributes)
		must(t, err)
		commands := updated("commands") + deleted("commands")
		for _, part := range []string{"-lock=false -json exact.tfplan", "destroy -auto-approve -input=false -lock=false -json -refresh=false"} {
			if strings.Contains(commands, part) != changed {
				t.Errorf("%s: want %q to be %v in:\n%s", owner, part, changed, commands)
			}
		}
	}
}

func TestCLIRefusesPastInt64(t *testing.T) {
	_, err := reconcileCLI(t, all, newThing(t, "7", "{}"), `{"id":7,"peer_ids":[1,18446744073709551615]}`)
	wantError(t, err, "status.atProvider.peerIds[1]: the vendor's value 18446744073709551615 ", "int64")
}

func TestCLIWithoutHooks(t *testing.T) {
	th := newThing(t, "7", "{}")
	_, err := reconcileCLI(t, exact.Hooks{NumericID: true}, th, `{"id":7,"owner_id":9007199254740993}`)
	must(t, err)
	wantJSON(t, "the spec", th.Spec.ForProvider, `{"ownerId":9007199254740992}`)

	_, err = reconcileCLI(t, exact.Hooks{Numbers: true}, th, `{"id":7}`)
	wantError(t, err, "cannot find id in tfstate")
}
