package adopt

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

// publish makes a folder the only module proxy, with a module@version for each Go file.
func publish(t *testing.T, sources map[string]string) {
	t.Helper()
	proxy := t.TempDir()
	for mod, src := range sources {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		file, err := w.Create(mod + "/pkg/a.go")
		if err == nil {
			_, err = file.Write([]byte(src))
		}
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		name, version, _ := strings.Cut(mod, "@")
		testmod.Write(t, proxy, name+"/@v/"+version+".zip", archive.String())
		testmod.Write(t, proxy, name+"/@v/"+version+".mod", "module "+name+"\n")
		testmod.Write(t, proxy, name+"/@v/"+version+".info", fmt.Sprintf(`{"Version": %q}`, version))
	}
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw")
	t.Setenv("GOMODCACHE", t.TempDir())
}

func TestAForkIsToldAndCanBeLeft(t *testing.T) {
	const fork = "example.com/own/upjet"
	publish(t, map[string]string{
		upjetV1 + "@v1.2.0": "package a\n\nimport \"" + upjetV1 + "/b\"\n\nfunc Same() { b.F() }\n\nfunc Other() {}\n\nvar Old int\n",
		fork + "@v1.2.0": "package a\n\nimport \"" + fork + "/b\"\n\n// Ours.\nfunc Same() {\n\tb.F()\n}\n\n" +
			"func Other() { b.F() }\n\ntype New int\n",
	})
	const changes = fork + "@v1.2.0 differs from " + upjetV1 + "@v1.2.0 in:\n  pkg/a.go: adds New; changes Other; removes Old\n"
	replaced := func(line string) map[string]string {
		files := fixtureFiles(t, "v1")
		files["go.mod"] += "\nreplace " + line + "\n"
		return files
	}
	renamed := fixtureFiles(t, "v1")
	for name, content := range renamed {
		renamed[name] = strings.ReplaceAll(content, upjetV1, fork)
	}
	for _, c := range []struct {
		files map[string]string
		told  string
	}{
		{replaced(upjetV1 + " => " + fork + " v1.2.0"), changes},
		{renamed, changes},
		{replaced(upjetV1 + " => " + fork + " v1.3.0"), "What " + fork + "@v1.3.0 changes in " + upjetV1 + "@v1.2.0 cannot be read: "},
		{replaced(runtimeV1 + " => " + fork + " v1.2.0"), "changes in " + runtimeV1 + "@v1.14.0 cannot be read: "},
	} {
		_, err := moved(t, Config{}, c.files)
		wantIn(t, fmt.Sprint(err), c.told, "run adopt with --without-fork")

		m, err := moved(t, Config{WithoutFork: true}, c.files)
		if err != nil || len(m.forks) != 1 {
			t.Fatal(err, m)
		}
		wantIn(t, string(m.files["go.mod"])+string(m.files["config/provider.go"]), upjetV2+"/pkg/config", "!"+fork)
	}

	// A pin of a release is no fork.
	wantIn(t, edited(t, replaced(upjetV1+" => "+upjetV1+" v1.1.0"))["go.mod"], "!=> "+upjetV1)
}
