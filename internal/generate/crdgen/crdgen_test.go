package crdgen

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/gomod"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/testkit/corpus"
)

const (
	providerModule = "example.org/provider"
	portTypes      = "apis/net/v1beta1/zz_port_types.go"
	portCRD        = "package/crds/net.example.org_ports.yaml"
	configCRD      = "package/crds/example.org_providerconfigs.yaml"
)

// provider is the fixture: apis/ in memory, and the rest on disk.
type provider struct {
	cfg  Config
	apis map[string][]byte
}

func newProvider(t *testing.T) *provider {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/provider.txtar")
	must(t, err)
	p := &provider{apis: map[string][]byte{}, cfg: Config{
		Root:    t.TempDir(),
		Imports: []string{"github.com/crossplane/crossplane/apis/v2/core/v2", "k8s.io/apimachinery/pkg/apis/meta/v1"},
	}}
	for _, f := range archive.Files {
		if strings.HasPrefix(f.Name, "apis/") {
			p.apis[f.Name] = f.Data
		} else {
			p.write(t, f.Name, f.Data)
		}
	}
	p.cfg.Header = read(t, p.cfg.Root, layout.Header)
	p.write(t, "go.mod", bytes.Replace(read(t, corpus.Checkout(), "go.mod"), []byte(gomod.Typedref), []byte(providerModule), 1))
	p.write(t, "go.sum", read(t, corpus.Checkout(), "go.sum"))
	return p
}

func (p *provider) write(t *testing.T, name string, content []byte) {
	t.Helper()
	name = filepath.Join(p.cfg.Root, name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, content, 0o600))
}

func (p *provider) edit(t *testing.T, name, from, to string) {
	t.Helper()
	if !bytes.Contains(p.apis[name], []byte(from)) {
		t.Fatalf("%s has no %q", name, from)
	}
	p.apis[name] = bytes.Replace(p.apis[name], []byte(from), []byte(to), 1)
}

// generate also checks that nothing on disk changes.
func (p *provider) generate(t *testing.T) (map[string][]byte, error) {
	t.Helper()
	byDir := map[string]Package{}
	for name, src := range p.apis {
		dir := path.Dir(name)
		if byDir[dir].Files == nil {
			byDir[dir] = Package{ImportPath: path.Join(providerModule, dir), Dir: dir, Files: map[string][]byte{}}
		}
		byDir[dir].Files[path.Base(name)] = src
	}
	before := tree(t, p.cfg.Root)
	files, err := Start(t.Context(), p.cfg).Generate(t.Context(), slices.Collect(maps.Values(byDir)))
	if !maps.EqualFunc(before, tree(t, p.cfg.Root), bytes.Equal) {
		t.Error("generation changed the provider's tree")
	}
	return files, err
}

func (p *provider) mustGenerate(t *testing.T) map[string][]byte {
	t.Helper()
	files, err := p.generate(t)
	must(t, err)
	return files
}

func (p *provider) goCommand(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = p.cfg.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

func tree(t *testing.T, root string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = read(t, root, name)
		}
		return err
	}))
	return files
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantSame(t *testing.T, want, got map[string][]byte) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Transformer("text", func(b []byte) string { return string(b) })); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestOutputIsControllerGens(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	got := p.mustGenerate(t)

	for name, src := range p.apis {
		p.write(t, name, src)
	}
	before := tree(t, p.cfg.Root)
	var objects, crds genall.Generator = deepcopy.Generator{HeaderFile: filepath.Join(p.cfg.Root,
		layout.Header)}, crd.Generator{AllowDangerousTypes: new(true)}
	stock, err := genall.Generators{&objects, &crds}.ForRootsWithConfig(&packages.Config{Dir: p.cfg.Root}, "./apis/...")
	must(t, err)
	stock.OutputRules.Default = genall.OutputArtifacts{Config: genall.OutputToDirectory(filepath.Join(p.cfg.Root, layout.CRDs))}
	if stock.Run() {
		t.Fatal("controller-gen failed")
	}
	want := tree(t, p.cfg.Root)
	// controller-tools writes the version of the main module.
	version := regexp.MustCompile(`(controller-gen.kubebuilder.io/version: ).*`)
	for name, content := range want {
		want[name] = version.ReplaceAll(content, []byte("${1}"+testedToolsVersion))
		if before[name] != nil {
			delete(want, name)
		}
	}
	if len(want) != 6 {
		t.Fatalf("controller-gen wrote %v, want 4 deepcopy files and 2 CRDs", slices.Sorted(maps.Keys(want)))
	}
	wantSame(t, want, got)

	_, required, _ := strings.Cut(string(before["go.mod"]), toolsModule+" ")
	if line := "/version: " + strings.Fields(required)[0] + "\n"; !bytes.Contains(got[portCRD], []byte(line)) {
		t.Errorf("the CRD lacks %q:\n%.300s", line, got[portCRD])
	}
}

func TestMistakesAreReportedTogetherWithPositions(t *testing.T) {
	t.Parallel()
	type edit struct{ file, from, to string }
	const config = "apis/v1beta1/types.go"
	for name, tc := range map[string]struct {
		edits []edit
		want  []string
	}{
		"types and markers": {
			[]edit{{"apis/net/v1alpha1/zz_port_types.go", "*float64", "Absent"}, {config, "root=true", "root=maybe"}},
			[]string{"apis/net/v1alpha1/zz_port_types.go:11:20: unknown type Absent", config + ":18:1: "},
		},
		"storage version": {[]edit{{portTypes, "// +kubebuilder:storageversion\n", ""}}, []string{"Port.net.example.org has no storage version"}},
		"syntax":          {[]edit{{portTypes, "type PortSpec struct {", "type PortSpec struct {{"}}, []string{portTypes + ":10:"}},
		"import": {
			[]edit{{config, "k8s.io/apimachinery/pkg/api/resource", "example.org/absent/resource"}},
			[]string{config + ":6:2: cannot import example.org/absent/resource", "go get"},
		},
		"cycle": {
			[]edit{
				{
					"apis/common/common.go", "package common\n",
					"package common\nimport \"example.org/provider/internal/shared\"\ntype Loop shared.Limits\n",
				},
			},
			[]string{"apis/common/common.go:3:8: import cycle"},
		},
		"two packages": {[]edit{{portTypes, "package v1beta1", "package other"}}, []string{portTypes + ":3:9: package other"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProvider(t)
			for _, e := range tc.edits {
				p.edit(t, e.file, e.from, e.to)
			}
			_, err := p.generate(t)
			wantError(t, err, tc.want...)
		})
	}
}

func TestCacheIsKeyedOnAllThatShapesOutput(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	dir := t.TempDir()
	p.cfg.Cache = cache.New(dir)
	first := p.mustGenerate(t)
	count := func() int {
		keys, _ := filepath.Glob(filepath.Join(dir, "*", "*-a"))
		return len(keys)
	}
	entries := count()

	for _, step := range []struct {
		name       string
		change     func()
		newEntries int
		file, want string
	}{
		{"a function of an inert file", func() {
			p.edit(t, "apis/net/v1alpha1/zz_port_methods.go", "return nil", "return p")
		}, 0, portCRD, string(first[portCRD])},
		{"the header", func() { p.cfg.Header = []byte("// Other.\n") }, 3, "apis/common/zz_generated.deepcopy.go", "// Other."},
		{"a type of another group", func() { p.edit(t, portTypes, "MaxItems=1000000", "MaxItems=7") }, 2, configCRD, "maxItems: 7"},
		{"a type on disk", func() {
			const name = "internal/shared/shared.go"
			p.write(t, name, bytes.Replace(read(t, p.cfg.Root, name), []byte("ceiling"), []byte("roof"), 1))
		}, 1, configCRD, "Max is the roof."},
		{"an import of an inert file", func() {
			delete(p.apis, "apis/net/v1alpha1/zz_port_methods.go")
		}, 1, "apis/net/v1alpha1/zz_generated.deepcopy.go", `runtime "k8s.io`},
	} {
		step.change()
		if got := p.mustGenerate(t)[step.file]; !bytes.Contains(got, []byte(step.want)) {
			t.Errorf("after a change of %s, %s lacks %q", step.name, step.file, step.want)
		}
		now := count()
		if now-entries != step.newEntries {
			t.Errorf("a change of %s made %d groups again, want %d", step.name, now-entries, step.newEntries)
		}
		entries = now
	}
}
