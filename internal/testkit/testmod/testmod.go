// Package testmod makes scratch Go modules that build against this checkout,
// for tests that compile and run generated code.
package testmod

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/gofrs/flock"

	"github.com/typedref/typedref/internal/testkit/corpus"
)

// New returns the folder of an empty module. It has this module's requirements,
// so that the two share their compiled dependencies.
func New(tb testing.TB, module string) string {
	tb.Helper()
	dir := StableDir(tb)
	mod := regexp.MustCompile(`(?m)^module .*`).ReplaceAllLiteralString(Read(tb, corpus.Checkout(), "go.mod"), "module "+module)
	Write(tb, dir, "go.mod",
		mod+"\nrequire github.com/typedref/typedref v0.0.0\n\nreplace github.com/typedref/typedref => "+strconv.Quote(corpus.Checkout())+"\n")
	Write(tb, dir, "go.sum", Read(tb, corpus.Checkout(), "go.sum"))
	return dir
}

// StableDir is tb.TempDir with the same path in every run. Go's build cache is keyed
// on a package's folder, so code that has not changed is then not compiled again.
func StableDir(tb testing.TB) string {
	tb.Helper()
	caches, err := os.UserCacheDir()
	if err != nil {
		tb.Fatal(err)
	}
	name := regexp.MustCompile(`\W+`).ReplaceAllString(tb.Name(), "_")
	parent := filepath.Join(caches, "typedref-tests", name)
	if err := os.MkdirAll(parent, 0o750); err != nil {
		tb.Fatal(err)
	}

	// A test may want several, and another process may run the same test.
	for slot := 0; ; slot++ {
		dir := filepath.Join(parent, strconv.Itoa(slot))
		lock := flock.New(dir + ".lock")
		isFree, err := lock.TryLock()
		if isFree {
			tb.Cleanup(func() { _, _ = os.RemoveAll(dir), lock.Unlock() }) // The next run empties it anyway.
			err = cmp.Or(os.RemoveAll(dir), os.Mkdir(dir, 0o750))
		}
		if err != nil {
			tb.Fatal(err)
		}
		if isFree {
			return dir
		}
	}
}

// Read returns a file's content.
func Read(tb testing.TB, dir, name string) string {
	tb.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

// Write writes a file, and the folders that it needs.
func Write(tb testing.TB, dir, name, content string) {
	tb.Helper()
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
}

// Files returns everything below a folder. A folder's name ends in a slash.
func Files(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case d.IsDir():
			files[name+"/"] = ""
		default:
			files[name] = Read(tb, dir, name)
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// Go runs the go command in a folder, and fails the test if it fails.
func Go(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	return Run(tb, dir, "go", args...)
}

// Run runs a program in a folder, and fails the test if it fails.
func Run(tb testing.TB, dir, program string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}
