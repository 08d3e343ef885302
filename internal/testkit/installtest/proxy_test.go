//go:build install

package installtest

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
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
	clone, proxy      string
	first, last, head string
}

// publish starts a module proxy in a folder, and points the go command at it.
func publish(t *testing.T) published {
	t.Helper()
	clone, proxy := t.TempDir(), t.TempDir()
	command(t, clone, "git", "clone", "--quiet", corpus.Checkout(), ".")
	p := published{clone: clone, proxy: proxy}
	var versions []string
	for i, commit := range []string{released.First, released.Last, command(t, clone, "git", "rev-parse", "--short", "HEAD")} {
		versions = append(versions, fmt.Sprintf("v0.0.%d-test.g%s", i+1, commit))
		p.serve(t, "", versions[i], commit)
	}
	testmod.Write(t, proxy, modulePath+"/@v/list", strings.Join(versions, "\n"))

	t.Setenv("GOPROXY", "file://"+proxy+","+command(t, clone, "go", "env", "GOPROXY"))
	t.Setenv("GONOSUMDB", modulePath)
	t.Setenv("GOFLAGS", "-modcacherw -buildvcs=false '-ldflags=-s -w'")
	t.Setenv("TYPEDREF_CACHE", "off")
	p.first, p.last, p.head = versions[0], versions[1], versions[2]
	return p
}

// serve adds a version of the module in a folder of the clone.
func (p published) serve(t *testing.T, dir, version, revision string) {
	t.Helper()
	m := module.Version{Path: path.Join(modulePath, dir), Version: version}
	var archive bytes.Buffer
	if err := zip.CreateFromVCS(&archive, m, p.clone, revision, dir); err != nil {
		t.Fatal(err)
	}
	name := m.Path + "/@v/" + version
	testmod.Write(t, p.proxy, name+".info", fmt.Sprintf(`{"Version":%q}`, version))
	testmod.Write(t, p.proxy, name+".mod", testmod.Run(t, p.clone, "git", "show", revision+":"+path.Join(dir, "go.mod")))
	testmod.Write(t, p.proxy, name+".zip", archive.String())
	t.Cleanup(forgetter(t, m.Path, version))
}

// forgetter returns what takes a made-up version out of the module cache again.
// A cache of the test's own would mean downloading and compiling everything.
func forgetter(t *testing.T, module, version string) func() {
	t.Helper()
	modules := command(t, "", "go", "env", "GOMODCACHE")
	return func() {
		downloads, _ := fs.Glob(os.DirFS(modules), "cache/download/"+module+"/@v/"+version+".*")
		for _, name := range append(downloads, module+"@"+version, "cache/download/"+module+"/@v/list") {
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
