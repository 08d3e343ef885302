//go:build install

package installtest

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/released"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const modulePath = "github.com/typedref/typedref"

// published names the made-up versions under which a proxy serves the releases and the last commit.
type published struct {
	clone             string
	first, last, head string
}

// publish starts a module proxy in a folder, and points the go command at it.
func publish(t *testing.T) published {
	t.Helper()
	clone, proxy := t.TempDir(), t.TempDir()
	command(t, clone, "git", "clone", "--quiet", corpus.Checkout(), ".")
	var versions []string
	for i, commit := range []string{released.First, released.Last, command(t, clone, "git", "rev-parse", "--short", "HEAD")} {
		version := fmt.Sprintf("v0.0.%d-test.g%s", i+1, commit)
		var archive bytes.Buffer
		if err := zip.CreateFromVCS(&archive, module.Version{Path: modulePath, Version: version}, clone, commit, ""); err != nil {
			t.Fatal(err)
		}
		name := modulePath + "/@v/" + version
		testmod.Write(t, proxy, name+".info", fmt.Sprintf(`{"Version":%q}`, version))
		testmod.Write(t, proxy, name+".mod", testmod.Run(t, clone, "git", "show", commit+":go.mod"))
		testmod.Write(t, proxy, name+".zip", archive.String())
		t.Cleanup(forgetter(t, version))
		versions = append(versions, version)
	}
	testmod.Write(t, proxy, modulePath+"/@v/list", strings.Join(versions, "\n"))

	t.Setenv("GOPROXY", "file://"+proxy+","+command(t, clone, "go", "env", "GOPROXY"))
	t.Setenv("GONOSUMDB", modulePath)
	t.Setenv("GOFLAGS", "-modcacherw -buildvcs=false '-ldflags=-s -w'")
	t.Setenv("TYPEDREF_CACHE", "off")
	return published{clone, versions[0], versions[1], versions[2]}
}

// forgetter returns what takes a made-up version out of the module cache again.
// A cache of the test's own would mean downloading and compiling everything.
func forgetter(t *testing.T, version string) func() {
	t.Helper()
	modules := command(t, "", "go", "env", "GOMODCACHE")
	return func() {
		downloads, _ := fs.Glob(os.DirFS(modules), "cache/download/"+modulePath+"/@v/"+version+".*")
		for _, name := range append(downloads, modulePath+"@"+version, "cache/download/"+modulePath+"/@v/list") {
			if err := os.RemoveAll(filepath.Join(modules, name)); err != nil {
				t.Error(err)
			}
		}
	}
}

func command(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(testmod.Run(t, dir, name, args...))
}

// install returns the typedref command of a version.
func install(t *testing.T, version string) string {
	t.Helper()
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	command(t, bin, "go", "install", modulePath+"/cmd/typedref@"+version)
	return filepath.Join(bin, "typedref")
}
