package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const erase = "\r\x1b[K"

// onTerminal runs a command, and returns what a terminal gets of it.
func onTerminal(t *testing.T, wantStatus int, args ...string) string {
	t.Setenv("TERM", "xterm")
	screen := must(os.OpenFile("/dev/ptmx", os.O_RDWR, 0))
	defer screen.Close() //nolint:errcheck // Only read.
	if err := unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	number := must(unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))

	shown := make(chan string)
	go func() {
		text, _ := io.ReadAll(screen) // It ends with an error, once the terminal is closed.
		shown <- string(text)
	}()
	status := run(t.Context(), args, streams{nil, terminal, terminal})
	_ = terminal.Close()
	text := <-shown
	if status != wantStatus {
		t.Fatalf("exit %d: %s", status, text)
	}
	return text
}

func TestATerminalShowsEachStepAndThenWhatToDo(t *testing.T) {
	t.Setenv(cache.Env, "off")
	w := smallProvider(t, "local/t", asItIs)
	w.run("plugin --dir @ --from "+w.programFor("amd64")+" --platform linux/amd64", 0)
	testmod.Write(t, w.dir, "config/plugin.license", "Ours.")
	testmod.Write(t, w.dir, "schema.json", newSchema)

	for line, steps := range map[string][]string{
		"package --dir @": {"Compiling for linux/amd64", "Packing for linux/amd64", "Wrote bin/package/"},
		newLine("--out " + filepath.Join(t.TempDir(), "out")): {"Generating ", "Getting the Go modules", "Generated "},
	} {
		shown := onTerminal(t, 0, strings.Fields(strings.ReplaceAll(line, "@", w.dir))...)
		for _, step := range steps {
			if !strings.Contains(shown, erase+step) {
				t.Errorf("%s does not show %q: %q", line, step, shown)
			}
		}
		if _, next, _ := strings.Cut(shown, "Next:"); !strings.Contains(next, "make ") || strings.Contains(next, erase) {
			t.Errorf("%s ends with %q", line, next)
		}
	}
}

func TestAnErrorTakesThePlaceOfAdoptsStep(t *testing.T) {
	t.Chdir(t.TempDir())
	shown := onTerminal(t, 1, "adopt")
	_, afterStep, _ := strings.Cut(shown, erase+"Reading the provider")
	if _, stays, _ := strings.Cut(afterStep, erase); !strings.Contains(stays, "run adopt in the provider's repository") {
		t.Errorf("the terminal got %q", shown)
	}
}
