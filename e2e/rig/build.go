package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/typedref/typedref/internal/testkit/released"
)

// Path returns a path below the root of the repository.
func Path(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elem...)...)
}

// Program finds a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on PATH: run these tests through `make e2e`, which installs it", name)
	}
	return path
}

// Go runs the go command in a folder and returns its output.
func Go(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s in %s: %v\n%s", strings.Join(args, " "), dir, err, out)
	}
	return string(out)
}

// Build builds a main package of the module in dir, such as "./cmd/provider",
// and returns the binary. That stays under .tools, so that the next run need
// not link it again.
func Build(t testing.TB, dir, pkg string) string {
	t.Helper()
	binary := Path(".tools", "e2e", "bin", filepath.Base(dir), filepath.Base(pkg))
	defer lock(t, binary)()
	Go(t, dir, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg)
	return binary
}

// Release returns a checkout of a release, which is only to be read. Its path is fixed, to keep the build cache warm.
func Release(t testing.TB, commit string) string {
	t.Helper()
	dir := Path(".tools", "e2e", "releases", commit)
	defer lock(t, dir)()
	if _, err := os.Stat(dir); err != nil {
		Must(t, os.RemoveAll(dir+".part"))
		Must(t, os.CopyFS(dir+".part", os.DirFS(released.Checkout(t, commit))))
		Must(t, os.Rename(dir+".part", dir))
	}
	return dir
}

// lock is needed since test packages run side by side, and may want the same file.
func lock(t testing.TB, path string) (unlock func()) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	held := flock.New(path + ".lock")
	Must(t, held.Lock())
	return func() { _ = held.Unlock() } // It goes with the process anyway.
}

// Replace edits a file, which must have the old text.
func Replace(t testing.TB, file, old, new string) {
	t.Helper()
	text, err := os.ReadFile(file)
	Must(t, err)
	if !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %q", file, old)
	}
	Must(t, os.WriteFile(file, []byte(strings.Replace(string(text), old, new, 1)), 0o600))
}

// Generate runs a module's cmd/generator. The module is a copy that may have another schema, and no upgrade of its original.
func Generate(t testing.TB, dir string) {
	t.Helper()
	Must(t, os.RemoveAll(filepath.Join(dir, "typedref.lock")))
	Must(t, os.RemoveAll(filepath.Join(dir, "package", "crds")))
	generator := exec.CommandContext(t.Context(), Build(t, dir, "./cmd/generator"))
	generator.Dir = dir
	if out, err := generator.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// CopyModule copies an example so that a test can generate it with other
// options. The name, which no other test may use, fixes the copy's path and so
// keeps the build cache warm.
func CopyModule(t testing.TB, dir, name string) string {
	t.Helper()
	copied := Path(".tools", "e2e", "modules", name)
	Must(t, os.RemoveAll(copied))
	Must(t, os.CopyFS(copied, os.DirFS(dir)))
	Go(t, copied, "mod", "edit", "-replace=github.com/typedref/typedref="+Path())
	return copied
}
