//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testplugin"
)

const asCommand = "TYPEDREF_TEST_AS_COMMAND"

// The test binary stands in for the command, so that it can be sent a signal, and for a plugin.
func TestMain(m *testing.M) {
	testplugin.Serve()
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// Each command is caught waiting at a pipe that never ends, so one that ignored
// the signal would hang.
func TestASignalStopsEveryCommand(t *testing.T) {
	const files = " --schema PIPE --config typedref.yaml"
	for _, line := range []string{
		"init --module example.com/t --schema PIPE", "plan" + files, "suggest" + files, "discover --list" + files, "generate --out ." + files,
		"discover --schema schema.json --config typedref.yaml --from PIPE",
		// Here it is the licence header, which generation itself reads.
		"generate --out . --schema schema.json --config typedref.yaml",
	} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
			w := newWorkspace(t, sloConfig)
			testmod.Write(t, w.dir, "hack/README", "")
			before, pipe := testmod.Files(t, w.dir), filepath.Join(w.dir, "hack", "boilerplate.go.txt")
			check := func(err error) {
				if err != nil {
					t.Fatalf("%s: %v", line, err)
				}
			}
			check(syscall.Mkfifo(pipe, 0o600))
			cmd := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(strings.ReplaceAll(line, "PIPE", "hack/boilerplate.go.txt"))...)
			cmd.Dir, cmd.Env = w.dir, append(os.Environ(), asCommand+"=1")
			check(cmd.Start())
			writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // It returns when the command has opened it.
			check(err)
			check(cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Errorf("%s: exit 0 after %v", line, signal)
			}
			check(writer.Close())
			check(os.Remove(pipe))
			if diff := cmp.Diff(before, testmod.Files(t, w.dir)); diff != "" {
				t.Errorf("%s: %s", line, diff)
			}
		}
	}
}
