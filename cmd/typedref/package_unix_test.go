//go:build unix

package main

import (
	"archive/tar"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testregistry"
)

const (
	noteCRD = "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: notes.t.example.com}\n"
	meta    = "apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\nmetadata:\n  name: provider-t\n"
)

// smallProvider has what a package is made of, with a main that compiles at once. e2e/crossplane packs a real one.
func smallProvider(t *testing.T, source string, saved func(string) string) workspace {
	w := workspace{t, t.TempDir()}
	for file, text := range map[string]string{
		"typedref.yaml": "prefix: t\nmodule: example.com/t\nresources: {t_note: }\n" +
			"plugin: {version: 1.2.3, source: '" + source + "'}\n",
		"package/crossplane.yaml":      meta,
		"package/crds/notes.yaml":      noteCRD,
		"examples-generated/note.yaml": "apiVersion: t.example.com/v1\nkind: Note\n",
		"LICENSE":                      "The provider's licence.\n",
	} {
		testmod.Write(t, w.dir, file, saved(text))
	}
	testmod.Write(t, w.dir, "go.mod", "module example.com/t\n")
	testmod.Write(t, w.dir, "cmd/provider/main.go", "package main\n\nfunc main() {}\n")
	return w
}

func asItIs(text string) string { return text }

// programFor returns the path of one that stands for a plugin, in a folder of its own.
func (w workspace) programFor(arch string, flags ...string) string {
	file := filepath.Join(w.TempDir(), "terraform-provider-t")
	build := []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=" + arch, "go", "build", "-trimpath", "-buildvcs=false", "-o", file}
	testmod.Run(w.T, w.dir, "env", slices.Concat(build, flags, []string{"./cmd/provider"})...)
	return file
}

// startRegistry returns the host of one that wants a login, and what logs in as docker does.
func startRegistry(t *testing.T) (host string, logIn func()) {
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "hush" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	host, docker := server.Listener.Addr().String(), t.TempDir()
	t.Setenv("DOCKER_CONFIG", docker)
	testmod.Write(t, docker, "config.json", "{}")
	return host, func() {
		login := base64.StdEncoding.EncodeToString([]byte("ada:hush"))
		testmod.Write(t, docker, "config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, login))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pull takes the package that a manifest from push names.
func pull(manifest string, options ...remote.Option) v1.Image {
	ref := must(name.ParseReference(regexp.MustCompile(`package: "(.*)"`).FindStringSubmatch(manifest)[1], name.StrictValidation))
	return must(remote.Image(ref, append(options, remote.WithAuthFromKeychain(authn.DefaultKeychain))...))
}

func filesOf(image v1.Image) map[string]string {
	files, archive := map[string]string{}, tar.NewReader(mutate.Extract(image))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		files[header.Name] = string(must(io.ReadAll(archive)))
	}
	return files
}

var digest = regexp.MustCompile(`sha256:\w+`)

func TestAPackageOfADownloadedPluginIsForBothPlatforms(t *testing.T) {
	plugins := testregistry.Start(t, "t", "1.2.3", nil)
	w, binaries := smallProvider(t, plugins.Source(), asItIs), map[string]string{}
	for _, arch := range []string{"amd64", "arm64"} {
		binaries[arch] = testmod.Read(t, "", w.programFor(arch, "-ldflags=-w"))
		plugins.PublishFor("linux", arch, []byte(binaries[arch]))
	}
	built, _ := asUser(t, plugins, 0, "package", "--dir", w.dir, "--platforms", "")
	if !strings.Contains(built, "Next:\n  make push IMAGE=") {
		t.Errorf("got %s", built)
	}

	host, logIn := startRegistry(t)
	push := "push --dir @ --image " + host + "/acme/provider-t:v1.0.0"
	w.run(push, 1, "docker login")
	logIn()
	manifest := w.run(push, 0, "@"+digest.FindString(built))

	for arch, machine := range map[string]string{"amd64": "\x3e\x00", "arm64": "\xb7\x00"} {
		image := pull(manifest, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
		files, config := filesOf(image), must(image.ConfigFile()).Config
		switch provider := files[strings.TrimPrefix(config.Entrypoint[0], "/")]; {
		case len(provider) < 20 || provider[18:20] != machine || files["plugin/terraform-provider-t_v1.2.3"] != binaries[arch]:
			t.Errorf("the image for %s lacks its own programs", arch)
		case files["licenses/plugin"] != testregistry.Licence || files["licenses/provider"] != "The provider's licence.\n":
			t.Errorf("the licences are %q and %q", files["licenses/plugin"], files["licenses/provider"])
		case !x509.NewCertPool().AppendCertsFromPEM([]byte(files["etc/ssl/certs/ca-certificates.crt"])):
			t.Error("there are no certificates")
		case config.User != "65532:65532" || !strings.Contains(files[xpkg.XpkgExamplesFile], "kind: Note"):
			t.Errorf("the user is %q, and the examples are %q", config.User, files[xpkg.XpkgExamplesFile])
		}
		annotated := func(l v1.Descriptor) bool { return l.Annotations[xpkg.AnnotationKey] == xpkg.PackageAnnotation }
		stream := must(io.ReadAll(must(xpkg.ExtractPackageYAML(image))))
		if !slices.ContainsFunc(must(image.Manifest()).Layers, annotated) || !strings.Contains(string(stream), "notes.t.example.com") {
			t.Errorf("Crossplane reads:\n%s", stream)
		}
	}

	// Another checkout, at another time, as Windows saves it.
	other := smallProvider(t, plugins.Source(), func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") })
	if again, _ := asUser(t, plugins, 0, "package", "--dir", other.dir); again != built {
		t.Errorf("the same input gives\n%s\nand\n%s", built, again)
	}
	testmod.Write(t, other.dir, "package/crds/notes.yaml", strings.Replace(noteCRD, "notes", "memos", 1))
	if edited, _ := asUser(t, plugins, 0, "package", "--dir", other.dir); digest.FindString(edited) == digest.FindString(built) {
		t.Error("an edit leaves the digest as it was")
	}

	w.run("package --dir @ --platforms linux/arm64", 0, "Wrote bin/package/provider-t_linux_arm64.xpkg.", "PLATFORMS=linux/arm64")
}

func TestAPackageOfAnOwnPluginIsForItsPlatform(t *testing.T) {
	plugins := testregistry.Start(t, "t", "1.2.3", []byte("published"))
	w := smallProvider(t, plugins.Source(), asItIs)
	give := func(binary string) { w.run("plugin --dir @ --platform linux/arm64 --from "+binary, 0) }

	give(w.programFor("amd64"))
	w.run("package --dir @", 1, "save its text as config/plugin.license")
	testmod.Write(t, w.dir, "config/plugin.license", "Ours.")
	w.run("package --dir @", 1, "is not for linux/arm64", "plugin --platform linux/arm64 --from PATH")
	give(filepath.Join(w.dir, "go.mod"))
	w.run("package --dir @", 1, "is not a program for Linux")
	give(w.programFor("arm64", "-ldflags=-I /lib/ld.so", "-buildmode=pie"))
	w.run("package --dir @", 1, "needs a C library's /lib/ld.so", "set BASE", "CGO_ENABLED=0")
	buildsOnABase(w)

	binary := w.programFor("arm64")
	testmod.Write(t, filepath.Dir(binary), "LICENSE.txt", "Beside it.\n")
	testmod.Write(t, filepath.Dir(binary), "NOTICE", "Noted.\n")
	testmod.Write(t, filepath.Dir(binary), "license.go", "package main\n")
	give(binary)
	w.run("package --dir @", 0, "Wrote bin/package/provider-t_linux_arm64.xpkg.")

	// Crossplane asks for no platform, and so for amd64.
	host, logIn := startRegistry(t)
	logIn()
	image := pull(w.run("push --dir @ --image "+host+"/acme/provider-t:v1.0.0", 0))
	if got := filesOf(image)["licenses/plugin"]; got != "Beside it.\n\nNoted.\n" {
		t.Errorf("the licence is %q", got)
	}
}

// buildsOnABase takes a provider whose plugin needs /lib/ld.so on arm64.
func buildsOnABase(w workspace) {
	host, logIn := startRegistry(w.T)
	logIn()
	push := func(tag, arch, loader string) string {
		image := must(crane.Image(map[string][]byte{loader: []byte("loader"), "etc/passwd": []byte("the base's")}))
		config := must(image.ConfigFile())
		config.OS, config.Architecture = "linux", arch
		config.Config = v1.Config{Env: []string{"TZ=UTC", "HOME=/root"}, Cmd: []string{"sh"}, User: "0"}
		if err := crane.Push(must(mutate.ConfigFile(image, config)), host+"/base:"+tag); err != nil {
			w.Fatal(err)
		}
		return "package --dir @ --base " + host + "/base:" + tag
	}
	w.run("package --dir @ --base debian", 2, "as in registry.example.com/")
	w.run(push("other", "amd64", "lib/ld.so"), 1, "it is only for linux/amd64")
	w.run(push("musl", "arm64", "lib/ld-musl.so"), 1, "set BASE")
	w.run(push("sound", "arm64", "usr/lib/ld.so"), 0, "BASE="+host+"/base:sound")

	image := pull(w.run("push --dir @ --image "+host+"/acme/provider-t:v1.0.0", 0))
	files, config := filesOf(image), must(image.ConfigFile()).Config
	if files["usr/lib/ld.so"] != "loader" || files["etc/passwd"] != "the base's" || files["etc/ssl/certs/ca-certificates.crt"] == "" {
		w.Errorf("the image has %q", slices.Sorted(maps.Keys(files)))
	}
	got := fmt.Sprint(config.Env, config.Cmd, config.User)
	if got != "[TZ=UTC HOME=/tmp TERRAFORM_NATIVE_PROVIDER_PATH=/plugin] []65532:65532" {
		w.Errorf("it starts with %s", got)
	}
}

func TestAPackageThatCannotBeBuiltSaysWhy(t *testing.T) {
	w := smallProvider(t, "local/t", asItIs)
	w.run("package --dir @", 1, "needs the plugin for linux/amd64", "--from PATH --platform linux/amd64")
	w.run("package --dir @ --platforms darwin/arm64", 2, "use linux/amd64, linux/arm64 or both")
	w.run("push --dir @ --image acme/provider-t:v1", 2, "as in registry.example.com/")
	w.run("push --dir @ --image 127.0.0.1:1/acme/provider-t:v1", 1, "run `make package`")

	w.run("plugin --dir @ --from "+w.programFor("amd64")+" --platform linux/amd64", 0)
	testmod.Write(t, w.dir, "config/plugin.license", "Ours.")
	w.run("package --dir @", 0)
	bin := testmod.Files(t, filepath.Join(w.dir, "bin"))
	for _, c := range []struct{ file, text, says string }{
		{"package/crds/notes.yaml", "kind: [", "package/crds/notes.yaml: "},
		{"package/crds/notes.yaml", "apiVersion: v1\nkind: Pod\n", "package/crds/notes.yaml: "},
		{"examples-generated/note.yaml", "a: [", "examples-generated/note.yaml: "},
		{"package/crossplane.yaml", "", "must describe one Provider"},
		{"package/crossplane.yaml", strings.Replace(meta, "kind: Provider", "kind: Function", 1), "Provider"},
		{"cmd/provider/main.go", "package main\n", "does not compile"},
	} {
		sound := testmod.Read(t, w.dir, c.file)
		testmod.Write(t, w.dir, c.file, c.text)
		w.run("package --dir @", 1, c.says)
		testmod.Write(t, w.dir, c.file, sound)
	}
	if after := testmod.Files(t, filepath.Join(w.dir, "bin")); fmt.Sprint(after) != fmt.Sprint(bin) {
		t.Error("a failed build has changed bin")
	}

	if err := os.RemoveAll(filepath.Join(w.dir, "examples-generated")); err != nil {
		t.Fatal(err)
	}
	w.run("package --dir @", 1, "run `make generate`")
}
