package pipeline_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
)

const casesModule = "example.com/cases"

var update = flag.Bool("update", false, "rewrite the snapshots in testdata/golden")

func TestMain(m *testing.M) {
	if err := os.Setenv(cache.Env, "off"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// unpack writes a case's files to dir, and makes its schema.json of the blocks
// in its resources.yaml.
func unpack(t *testing.T, name, dir string) {
	t.Helper()
	for _, f := range txtar.Parse([]byte(testmod.Read(t, "testdata/cases", name+".txtar"))).Files {
		switch f.Name {
		case "resources.yaml":
			testmod.Write(t, dir, "schema.json", schemaOf(t, string(f.Data)))
		case "typedref.yaml":
			testmod.Write(t, dir, f.Name, fmt.Sprintf("prefix: %s\nmodule: %s/%[1]s\n%[3]s", name, casesModule, f.Data))
		default:
			testmod.Write(t, dir, f.Name, string(f.Data))
		}
	}
}

func schemaOf(t *testing.T, resources string) string {
	t.Helper()
	var blocks map[string]json.RawMessage
	if err := yaml.Unmarshal([]byte(resources), &blocks); err != nil {
		t.Fatal(err)
	}
	var schemas []string
	for name, block := range blocks {
		schemas = append(schemas, fmt.Sprintf(`%q:{"block":%s}`, name, block))
	}
	return `{"format_version":"1.0","provider_schemas":{"t":{"resource_schemas":{` + strings.Join(schemas, ",") + `}}}}`
}

// configured unpacks a case that has a typedref.yaml.
func configured(t *testing.T, name, dir string) snapshot.Provider {
	t.Helper()
	unpack(t, name, dir)
	p, err := project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	out := snapshot.Provider{Cluster: p.Cluster, Namespaced: p.Namespaced, RootDir: dir}
	if p.Config.Integers != "" {
		out.Options = []pipeline.Option{pipeline.Integers(pipeline.FromIDNames()), pipeline.RequireReferences()}
	}
	return out
}

func generate(p snapshot.Provider, opts ...pipeline.Option) error {
	return pipeline.Generate(p.Cluster, p.Namespaced, p.RootDir, append(append(opts, pipeline.WithOutput(io.Discard)), p.Options...)...)
}

func mustGenerate(t *testing.T, p snapshot.Provider, opts ...pipeline.Option) {
	t.Helper()
	if err := generate(p, opts...); err != nil {
		t.Fatal(err)
	}
}

func match(t *testing.T, name string, p snapshot.Provider) {
	t.Helper()
	snapshot.Match(t, filepath.Join("testdata", "golden", name+".txtar"), *update, p)
}

// wantFormatted holds the structs, which no formatter sees, to gofmt.
func wantFormatted(t *testing.T, p snapshot.Provider) {
	t.Helper()
	files, err := pipeline.Render(p.Cluster, p.Namespaced, p.RootDir, p.Options...)
	if err != nil {
		t.Fatal(err)
	}
	for name, src := range files {
		if want, err := format.Source(src); strings.HasSuffix(name, "_types.go") && !bytes.Equal(src, want) {
			t.Errorf("gofmt changes %s (%v):\n%s", name, err, cmp.Diff(string(src), string(want)))
		}
	}
}

// One module holds all the cases, since linking takes most of the time.
func TestCasesMatchTheirSnapshotsCompileAndRun(t *testing.T) {
	t.Parallel()
	module := testmod.New(t, casesModule)
	var imports, scopes string
	for name, load := range map[string]func(*testing.T, string, string) snapshot.Provider{
		"shapes": configured, "features": configured, "sources": configured, "fields": configured, "authored": authored,
	} {
		p := load(t, name, filepath.Join(module, name))
		match(t, name, p)
		mustGenerate(t, p, pipeline.WithCRDs())
		wantFormatted(t, p)
		namespaces := map[string]string{"apis": ""}
		if p.Namespaced != nil {
			namespaces = map[string]string{"apis/cluster": "", "apis/namespaced": "team"}
		}
		for dir, namespace := range namespaces {
			imports += fmt.Sprintf("import %s%s %q\n", name, namespace, casesModule+"/"+name+"/"+dir)
			scopes += fmt.Sprintf("{%q, %q, %[1]s%[2]s.AddToScheme},\n", name, namespace)
		}
	}
	testmod.Write(t, module, "harness/run_test.go", testmod.Read(t, "testdata/harness", "run_test.go"))
	testmod.Write(t, module, "harness/scopes_test.go", "package harness\n"+imports+"var scopes = []scope{\n"+scopes+"}\n")

	// Each controller takes seconds to compile, and these have upjet's three paths.
	testmod.Go(t, module, "build", "./authored/...")
	out := testmod.Go(t, module, "test", "-v", "-vet=off", "-ldflags=-s -w",
		"./harness")
	if !strings.Contains(out, "--- PASS: TestGenerated/") {
		t.Errorf("no case ran:\n%s", out)
	}
	for file, want := range map[string]string{
		"features/package/crds/t.features.crossplane.io_users.yaml": "enum: - Team - App - Team.other type: string",
		"fields/package/crds/t.fields.crossplane.io_teams.yaml": "seatIds: items: " +
			"format: int64 type: integer type: array x-kubernetes-list-type: atomic",
		"fields/package/crds/t.fields.crossplane.io_boards.yaml": "description: |- Such as +44 20 7946 0000",
		"shapes/package/crds/right.shapes.crossplane.io_users.yaml": "monitorIds: items: " +
			"format: int64 type: integer type: array x-kubernetes-list-type: atomic",
		"sources/package/crds/t.sources.crossplane.io_records.yaml": "required: - key - name - namespace type: object",
	} {
		if crd := strings.Join(strings.Fields(testmod.Read(t, module, file)), " "); !strings.Contains(crd, want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}
	// Only a new option may change a published set.
	zone := strings.Join(strings.Fields(testmod.Read(t, module, "sources/package/crds/t.sources.crossplane.io_zones.yaml")), " ")
	for field, listType := range map[string]string{"memberIds": "atomic", "ownerIds": "set"} {
		if !strings.Contains(zone, field+": items: format: int64 type: integer type: array x-kubernetes-list-type: "+listType) {
			t.Errorf("%s is not an %s list of integers", field, listType)
		}
	}
}

func TestEveryMistakeIsReportedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	for name, p := range map[string]snapshot.Provider{
		"mistakes": configured(t, "mistakes", t.TempDir()), "authored-mistakes": authoredMistakes(t),
	} {
		match(t, name, p)
		wantUntouched(t, p, "error: ")
	}
}

// The pipeline spells the hooks' names itself, since they are its API.
func TestEachHookCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	p := configured(t, "features", t.TempDir())
	render := func(off ...pipeline.Hook) map[string][]byte {
		files, err := pipeline.Render(p.Cluster, nil, p.RootDir, pipeline.WithoutHooks(off...))
		if err != nil {
			t.Fatal(err)
		}
		return files
	}
	all := render()
	for _, hook := range []pipeline.Hook{
		pipeline.PersistReferences, pipeline.ReportReferences, pipeline.WakeOnTarget, pipeline.ExactNumbers,
		pipeline.Guard, pipeline.NumericID, pipeline.DecimalNames, pipeline.AtomicSets,
	} {
		if maps.EqualFunc(all, render(hook), bytes.Equal) {
			t.Errorf("%s changes nothing", hook)
		}
	}
}

func TestABrokenTemplateShowsItsLines(t *testing.T) {
	t.Parallel()
	for _, field := range []func(*config.Provider) *string{
		func(p *config.Provider) *string { return &p.ControllerTemplate },
		func(p *config.Provider) *string { return &p.TerraformedTemplate },
	} {
		p := goProvider(t, t.TempDir())
		*field(p.Cluster) = "package p\n\nfunc {\n"
		wantUntouched(t, p, "  func {")
	}
}

func TestABlockThatHoldsItselfIsAnError(t *testing.T) {
	t.Parallel()
	for _, omitted := range [][]string{nil, {"and", "or"}} {
		p := goProvider(t, t.TempDir())
		r := p.Cluster.Resources["t_plain"]
		self := &schema.Schema{Type: schema.TypeList, Optional: true, Elem: r.TerraformResource}
		r.TerraformResource.Schema["and"], r.TerraformResource.Schema["or"], r.ExternalName.OmittedFields = self, self, omitted
		wantUntouched(t, p, "t_plain: the schema nests deeper than the limit of 200 levels")
	}
}

func TestWarnOnDroppedLetsUpjetsSilentDropsPass(t *testing.T) {
	t.Parallel()
	p := injected(t)
	wantUntouched(t, p, "error: t_plain: serail: ")
	p.Options = []pipeline.Option{pipeline.WarnOnDropped()}
	match(t, "dropped", p)
	mustGenerate(t, p)
}
