//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testplugin"
	"github.com/typedref/typedref/internal/testkit/testregistry"
)

// asUser runs the command in a process of its own, which trusts the registry as it would any other.
func asUser(t *testing.T, from *testregistry.Registry, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	roots := from.CertificateFile()
	if own, err := os.ReadFile(os.Getenv("SSL_CERT_FILE")); err == nil { // The go command may need those.
		testmod.Write(t, filepath.Dir(roots), filepath.Base(roots), testmod.Read(t, "", roots)+string(own))
	}

	var out, errs strings.Builder
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asCommand+"=1", "SSL_CERT_FILE="+roots), &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v\n%s", args, err, &errs)
	}
	return strings.TrimSpace(out.String()), errs.String()
}

func TestNewDownloadsThePlugin(t *testing.T) {
	t.Setenv(cache.Env, "off")
	binary := testmod.Read(t, "", testplugin.Binary(t, testplugin.SDK))
	from, out := testregistry.Start(t, "t", testplugin.SDK, []byte(binary)), filepath.Join(t.TempDir(), "out")
	newWith := func(status int, version string) (stderr string) {
		_, stderr = asUser(t, from, status,
			"new", "--plugin", from.Source()+"@"+version, "--module", "example.com/new", "--out", out, "--replace", corpus.Checkout())
		return stderr
	}

	if says := newWith(1, "9.9.9"); !strings.Contains(says, "correct the name or the version") {
		t.Errorf("got %s", says)
	}
	newWith(0, testplugin.SDK) // The failed run has left the folder free.
	for file, want := range map[string]string{
		"typedref.yaml": "source: " + from.Source() + "\n  version: 1.5.0", "config/plugin.sum": string(from.Sums),
		"package/crds/t.m.crossplane.io_notes.yaml": "A note.", "config/plugin.license": testregistry.Licence,
	} {
		if got := testmod.Read(t, out, file); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", file, want, got)
		}
	}

	// Another checkout has no bin.
	get := func(status int) (path, stderr string) {
		if err := os.RemoveAll(filepath.Join(out, "bin")); err != nil {
			t.Fatal(err)
		}
		return asUser(t, from, status, "plugin", "--dir", out)
	}
	if path, _ := get(0); testmod.Read(t, "", path) != binary {
		t.Errorf("%s is not the plugin", path)
	}
	from.Publish([]byte("another"))
	if _, says := get(1); !strings.Contains(says, "delete that version's recorded checksums") {
		t.Errorf("got %s", says)
	}
	testmod.Write(t, out, "config/plugin.sum", "")
	if path, _ := get(0); testmod.Read(t, "", path) != "another" || testmod.Read(t, out, "config/plugin.sum") != string(from.Sums) {
		t.Error("want the new release, and its checksums")
	}
}

func TestNewReadsABinary(t *testing.T) {
	t.Setenv(cache.Env, "off")
	w, binary := newWorkspace(t, ""), testplugin.Binary(t, testplugin.Framework)
	line := "new --module example.com/new --out @/out --replace " + corpus.Checkout()
	w.run(line, 2, "give one of --plugin and --schema")
	w.run(line+" --plugin acme/t", 1, "or owner/name@version")
	w.run(line+" --plugin "+binary, 0, "The plugin's address is not known")
	w.run("plugin --dir @/out", 0, "terraform-provider-t_v1.6.0")

	if err := os.RemoveAll(filepath.Join(w.dir, "out", "bin")); err != nil {
		t.Fatal(err)
	}
	w.run("plugin --dir @/out", 1, "typedref plugin --from PATH")
	w.run("plugin --dir @/out --from "+testplugin.Binary(t, testplugin.SDK), 1, "is version 1.5.0, and the provider is for 1.6.0")
	w.run("plugin --dir @/out --from "+binary, 0, "terraform-provider-t_v1.6.0")
	w.run("plugin --dir @/out --platform linux", 2, "as in linux/amd64")
	w.run("plugin --dir @", 1, "run this in a provider from typedref new")
}
