package vendors

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testregistry"
)

// The CLI shows that the test's registry follows the protocol, and that both record the same checksums.
func TestADownloadIsAsTheCLIs(t *testing.T) {
	binary := testmod.Read(t, "", rig.Plugin(t, "random"))
	from, dir := testregistry.Start(t, "random", "3.9.0", []byte(binary)), t.TempDir()
	run := func(program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SSL_CERT_FILE="+from.CertificateFile(), "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=empty")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}

	testmod.Write(t, dir, "empty", "")
	testmod.Write(t, dir, "main.tf", fmt.Sprintf("terraform {\nrequired_providers {\nrandom = { source = %q }\n}\n}\n", from.Source()))
	if out := run(rig.Program(t, os.Getenv("E2E_CLI")), "init", "-no-color"); !strings.Contains(out, "signed") {
		t.Errorf("the CLI has seen no signature:\n%s", out)
	}

	const config = "prefix: random\nmodule: example.com/any\nresources: {random_id: {}}\nplugin: {source: %q, version: 3.9.0}\n"
	testmod.Write(t, dir, "typedref.yaml", fmt.Sprintf(config, from.Source()))
	printed := strings.Fields(run(rig.Build(t, rig.Path(), "./cmd/typedref"), "plugin"))
	if testmod.Read(t, "", printed[len(printed)-1]) != binary {
		t.Error("another binary has been installed")
	}

	locked, recorded := testmod.Read(t, dir, ".terraform.lock.hcl"), testmod.Read(t, dir, "config/plugin.sum")
	sums := regexp.MustCompile(`"zh:(\w+)"`).FindAllStringSubmatch(locked, -1)
	for _, sum := range sums {
		if !strings.Contains(recorded, sum[1]) {
			t.Errorf("the CLI's %s is not among:\n%s", sum[1], recorded)
		}
	}
	if len(sums) != strings.Count(recorded, "\n") {
		t.Errorf("the CLI has recorded:\n%s\nand typedref:\n%s", locked, recorded)
	}
}
