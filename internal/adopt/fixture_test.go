//go:build adopt

package adopt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// A fixture is a small provider of one generation, committed to a repository.
type fixture struct {
	*testing.T
	dir string
}

func newFixture(t *testing.T, name string) fixture {
	t.Helper()
	t.Parallel()
	return newSerialFixture(t, name)
}

// newSerialFixture is for a test that sets the environment.
func newSerialFixture(t *testing.T, name string) fixture {
	t.Helper()
	f := fixture{t, testmod.StableDir(t)}
	for file, content := range fixtureFiles(t, name) {
		testmod.Write(t, f.dir, file, content)
		if strings.HasPrefix(content, "#!") {
			f.must(os.Chmod(filepath.Join(f.dir, file), 0o700))
		}
	}
	testmod.Run(t, f.dir, "git", "init", "-q")
	f.commit()
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) commit() {
	testmod.Run(f, f.dir, "git", "add", "-A")
	testmod.Run(f, f.dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com",
		"-c", "commit.gpgsign=false", "-c", "maintenance.auto=false", "commit", "-qm", "test")
}

func (f fixture) read(name string) string {
	f.Helper()
	return testmod.Read(f, f.dir, name)
}

func (f fixture) edit(name, old, replacement string) {
	f.Helper()
	wantIn(f.T, f.read(name), old)
	testmod.Write(f, f.dir, name, strings.Replace(f.read(name), old, replacement, 1))
}

func (f fixture) config() Config {
	return Config{Dir: f.dir, Replace: corpus.Checkout(), Progress: f.Logf, Trap: context.WithCancel}
}

// run returns the printed report, and wants that many problems in it.
func (f fixture) run(c Config, problems int) string {
	f.Helper()
	report, err := Run(f.Context(), c)
	f.must(err)
	var text strings.Builder
	report.Print(&text)
	if len(report.Problems) != problems {
		f.Fatalf("want %d problems:\n%s", problems, &text)
	}
	return text.String()
}

// unchanged fails the test if do writes anything, in .git either.
func (f fixture) unchanged(do func()) {
	f.Helper()
	before := testmod.Files(f, f.dir)
	do()
	if diff := cmp.Diff(before, testmod.Files(f, f.dir)); diff != "" {
		f.Errorf("the tree changed:\n%s", diff)
	}
}

// adopt wants a provider that needs no hand edit, passes go vet and is tidy.
func (f fixture) adopt() string {
	f.Helper()
	report := f.run(f.config(), 0)
	testmod.Go(f, f.dir, "vet", "./...")
	testmod.Go(f, f.dir, "mod", "tidy", "-diff")
	f.unchanged(func() {
		findings, edits, _ := strings.Cut(report, "## Edits of hand-written files")
		edits, _, _ = strings.Cut(edits, "## Notes")
		_, findings, _ = strings.Cut(findings, "it compiles with its tests.")
		wantIn(f.T, f.run(f.config(), 0), append(strings.Split(edits, "\n"), "There was nothing to change.", findings)...)
	})
	return report
}

// refuses wants an error, and a tree that is as it was.
func (f fixture) refuses(parts ...string) {
	f.Helper()
	f.unchanged(func() {
		_, err := Run(f.Context(), f.config())
		wantIn(f.T, fmt.Sprint(err), parts...)
	})
}

// start runs a main as far as the set-up of its controllers.
func (f fixture) start(pkg string, args ...string) string {
	f.Helper()
	return testmod.Go(f, f.dir, append([]string{"run", "-ldflags=-s -w", pkg}, args...)...)
}
