//go:build adopt

package adopt

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const goalsCRD = "package/crds/watch.t.example.com_goals.yaml"

func TestUpjetV1(t *testing.T) {
	const integers = "pipeline.Integers(pipeline.FromIDNames())"
	f := newFixture(t, "v1")
	wantIn(t, f.adopt(), "upjet: v1.2.0 to v2.", "the scraper was not run, for want of the Terraform provider's docs (there is no .work/docs",
		"- the CRD is removed (storeconfigs.t.example.com)",
		"pass `"+integers+"` in place of `pipeline.KeepFloat64()` at cmd/generator/main.go:12",
		"\n\n- `t_watch_goal.probe_ids`\n- `t_watch_goal.team_id`\n\n")
	wantIn(t, f.start("./cmd/provider", "-enable-external-secret-stores=false"), "set up")
	wantIn(t, f.read("cmd/generator/main.go"), "pipeline.KeepFloat64(), pipeline.WithCRDs())", "!WarnOnDropped", "!KeepManagementPolicy")
	wantIn(t, f.read("go.mod"), "!toolchain", "!crossplane-tools")
	wantIn(t, f.read("apis/v1beta1/types.go"), "// This comment stays.")
	testmod.Go(t, f.dir, "list", "-deps", upjetV2+"/cmd/scraper", goimports)

	// Without KeepFloat64, the ID that has no reference is left. adopt undoes neither edit.
	f.commit()
	f.edit("cmd/generator/main.go", "pipeline.KeepFloat64(), ", "")
	wantIn(t, f.run(f.config(), 0), "- `spec.forProvider.probeIds[*]`: was number, is integer",
		"pass `"+integers+"` to the pipeline in cmd/generator/main.go.\n\n- `t_watch_goal.team_id`\n\n")
	f.commit()
	f.edit("cmd/generator/main.go", "pipeline.WithCRDs()", integers+", pipeline.WithCRDs()")
	wantIn(t, f.run(f.config(), 0), "- `spec.forProvider.teamId`: was number, is integer", "## IDs that are still a float64\n\nNone.")
}

func TestIntegersBreaksNoExtractorUnseen(t *testing.T) {
	f := newFixture(t, "extractor")
	f.run(f.config(), 0)
	wantIn(t, f.start("./cmd/extract"), `*float64 "12345678" <nil>`)
	f.commit()
	f.edit("cmd/generator/main.go", "pipeline.KeepFloat64()", "pipeline.Integers(pipeline.FromIDNames())")
	f.unchanged(func() {
		wantIn(t, f.run(f.config(), 1), `its extractor Number("teamId") takes only a float64 at config/extract/extract.go:15`,
			`accept an int64 there too, or remove the extractor and set the attribute "team_id" on the reference`)
	})

	f.edit("config/extract/extract.go", "case float64:", "case int64:\nreturn strconv.FormatInt(v, 10)\ncase float64:")
	f.run(f.config(), 0)
	wantIn(t, f.start("./cmd/extract"), `*int64 "12345678" <nil>`)
}

const probeDocs = "---\npage_title: \"t_watch_probe\"\nsubcategory: \"\"\ndescription: |-\n  A probe.\n---\n\n# t_watch_probe\n\n" +
	"## Argument Reference\n\n* `name` - (Required) What the docs call it.\n"

// publishDocs makes the Terraform provider's repository, for the Makefile to name.
func publishDocs(f fixture) {
	docs := fixture{f.T, f.TempDir()}
	testmod.Write(f, docs.dir, "docs/resources/probe.md", probeDocs)
	testmod.Run(f, docs.dir, "git", "init", "-q")
	docs.commit()
	testmod.Run(f, docs.dir, "git", "-c", "tag.gpgsign=false", "tag", "v1.0.0")
	testmod.Write(f, f.dir, "Makefile", f.read("Makefile")+"export TERRAFORM_PROVIDER_REPO ?= file://"+filepath.ToSlash(docs.dir)+"\n")
	f.commit()
}

func TestUpboundsUpjet(t *testing.T) {
	f := newFixture(t, "v0")
	publishDocs(f)
	report := f.adopt()
	wantIn(t, f.read("apis/watch/v1alpha1/zz_probe_types.go"), "What the docs call it.")
	testmod.Write(t, f.dir, ".work/example/t/docs/resources/probe.md", probeDocs)
	f.unchanged(func() {
		testmod.Run(t, f.dir, "env", "TERRAFORM_PROVIDER_SOURCE=example/t", "TERRAFORM_DOCS_PATH=docs/resources", "go", "generate", "./...")
	})
	wantIn(t, report, "upjet: v0.9.0 to v2.",
		"## CRDs: breaking changes\n\n### Stored objects cannot be read\n\n- the CRD is removed (storeconfigs.t.example.com)\n\n"+
			"### Stored values are lost\n\n- `spec.publishConnectionDetailsTo`: removed (probes.watch.t.example.com)\n\n## CRDs: other changes",
		"- `spec.initProvider.tokenSecretRef`: added (",
		"## Resolved fields gained\n\n- `apis/watch/v1alpha1.Goal.InitProvider.Owner`\n\n",
		"## Dead references\n\nThese never worked with plain upjet either.\n\n"+
			"- `t_old_alarm`: it has a configurator and an external name, and is not in the schema: remove",
		"- `t_watch_gaol`: it has an external name, and is not in the schema: did you mean \"t_watch_goal\"?\n"+
			"- `t_watch_left`: it has a configurator, which never runs", "!WarnOnDropped")
	wantIn(t, f.read("go.mod"), "!upbound/upjet")
	wantIn(t, f.start("./cmd/provider"), "Beta feature enabled EnableBetaManagementPolicies", "set up")

	// What protected an object still does.
	wantIn(t, f.read("package/crds/watch.t.example.com_probes.yaml"), "rule: self.managementPolicy == 'ObserveOnly' ||", "!rule: '!(")
	testmod.Write(t, f.dir, "cmd/policies/main.go", testmod.Read(t, "testdata", "policies.go.txt"))
	wantIn(t, testmod.Go(t, f.dir, "run", "-mod=mod", "-ldflags=-s -w", "./cmd/policies"),
		"FullControl true: [create update delete]\nFullControl false: [create update delete]\n"+
			"OrphanOnDelete true: [create update]\nOrphanOnDelete false: []\nObserveOnly true: []\nObserveOnly false: []\n",
		"initProvider: {} <nil>")

	const migrate = "migrate --skip-validation"
	wantIn(t, report, "## Tools to raise by hand", "run `golangci-lint "+migrate+"` with golangci-lint v"+newLinter)
	wantIn(t, testmod.Read(t, corpus.Checkout(), "hack/golangci-lint"), "version="+newLinter)
	linter := filepath.Join(corpus.Checkout(), "hack", "golangci-lint")
	testmod.Run(t, f.dir, linter, strings.Fields(migrate)...)
	wantIn(t, testmod.Run(t, f.dir, linter, "linters"), "misspell")
	f.commit()
	wantIn(t, f.run(f.config(), 0), "!## Tools to raise by hand")

	f.edit("cmd/generator/main.go", "pipeline.KeepManagementPolicy(), ", "")
	f.refuses("probes.watch.t.example.com would lose spec.managementPolicy", "pass pipeline.KeepManagementPolicy()")
}

func TestAHandWrittenKindKeepsItsPolicy(t *testing.T) {
	f := newFixture(t, "handwritten")
	f.refuses("notes.t.example.com would lose spec.managementPolicy", policyFix)

	_, method, _ := strings.Cut(policyFix, "the method\n")
	method, _, _ = strings.Cut(method, "\nThen")
	const file, embedded = "apis/v1beta1/note.go", "xpv1.ResourceSpec `json:\",inline\"`\n"
	f.edit(file, embedded, embedded+strings.Split(policyFix, "\n")[2]+"\n")
	f.edit(file, "\n)\n", "\n\"github.com/typedref/typedref/pkg/resolve\"\n)\n"+strings.Replace(method, "*Kind", "*Note", 1)+"\n")
	f.commit()
	wantIn(t, f.run(f.config(), 0), "!`spec.managementPolicy`: removed")
	wantIn(t, f.read("apis/v1beta1/zz_generated.managed.go"), "SetManagementPolicies", "!GetManagementPolicies")
}

func TestRuntimeV21(t *testing.T) {
	f := newFixture(t, "v2.1")
	var planned, steps string
	dry := f.config()
	dry.DryRun = true
	dry.Progress = func(format string, args ...any) { steps += fmt.Sprintf(format+"\n", args...) }
	f.unchanged(func() { planned = f.run(dry, 0) })
	wantIn(t, steps, "Running, in a copy: go run ", "Tidying go.mod\nCompiling the provider and its tests\n")
	report := f.adopt()
	if _, rest, _ := strings.Cut(planned, "removed."); !strings.HasSuffix(report, rest) {
		t.Errorf("the dry run said:\n%s\nand the real one:\n%s", planned, report)
	}
	wantIn(t, report, "## Resolved fields lost\n\n- `apis/cluster/watch/v1alpha1.Goal.Rule.Gone`\n\n",
		"- `apis/cluster/watch/v1alpha1.Goal.Owner`", "!- `apis/cluster/watch/v1alpha1.Goal.ProbeIds`", "- `t_watch_goal.serial`: ")
	wantIn(t, f.read("cmd/generator/main.go"), "pipeline.WarnOnDropped()")
	wantIn(t, f.read("apis/cluster/watch/v1alpha1/zz_generated.managed.go"), "func (mg *Probe) GetCondition")
	wantIn(t, f.read("package/goals.txt"), "2")
	wantIn(t, f.start("./cmd/provider"), `serving "/convert"`)
	goesDirect(f, report, "internal/controller/cluster/zz_setup.go")
}

// goesDirect follows the report.
func goesDirect(f fixture, report, setupFile string) {
	wantIn(f.T, report, "To talk to the plugin directly, pass `pipeline.Direct()` to the pipeline in cmd/generator/main.go.")
	f.commit()
	f.edit("cmd/generator/main.go", "pipeline.KeepFloat64()", "pipeline.KeepFloat64(), pipeline.Direct()")
	wantIn(f.T, f.run(f.config(), 0), "!## The Terraform CLI", "## CRDs: other changes\n\nNone.", "it compiles with its tests")
	wantIn(f.T, f.read(setupFile), "direct.Use(mgr, &o, pluginSchema())")
}

func TestTodaysRuntime(t *testing.T) {
	f := newFixture(t, "v2.4")
	wantIn(t, f.adopt(), "## Resolved fields lost\n\nNone.", "- `apis/watch/v1alpha1.Echo.Goal`", "- the CRD is removed (stale)")
	wantIn(t, f.read(goalsCRD), "Goal is the patched Schema")
	wantIn(t, f.read("apis/watch/v1alpha1/zz_generated.managed.go"), "func (mg *Echo) GetCondition")
	f.unchanged(func() { testmod.Go(t, f.dir, "generate", "-tags=generate", "./apis") })

	// The way back, as docs/maintaining/adopt.md has it.
	f.edit("cmd/generator/main.go", "github.com/typedref/typedref/pkg/pipeline", upjetV2+"/pkg/pipeline")
	f.edit("cmd/generator/main.go", ", pipeline.KeepFloat64()", "")
	f.edit("apis/generate.go", "//go:generate "+onlyMethods+"go run ../cmd/generator/main.go ..\n", "")
	f.must(os.Remove(filepath.Join(f.dir, "apis/watch/v1alpha1/zz_generated.typedref.go")))
	tools := t.TempDir()
	testmod.Go(t, f.dir, "build", "-mod=mod", "-o", tools, goimports)
	testmod.Run(t, f.dir, "env", "PATH="+tools+string(os.PathListSeparator)+os.Getenv("PATH"), "go", "generate", "-tags=generate", "./apis")
	testmod.Go(t, f.dir, "mod", "edit", "-dropreplace=github.com/typedref/typedref", "-droprequire=github.com/typedref/typedref")
	testmod.Go(t, f.dir, "mod", "tidy")
	wantIn(t, f.read("go.mod"), "!typedref")
	wantIn(t, f.start("./cmd/provider"), "set up")
}

func TestAFamily(t *testing.T) {
	f := newFixture(t, "family")
	report := f.adopt()
	wantIn(t, f.read("internal/controller/zz_config_setup.go"), "probe.Setup,", "providerconfig.Setup,")
	wantIn(t, f.read("cmd/provider/watch/zz_main.go"), "controller.SetupWebhookWithManager_watch(mgr)")
	wantIn(t, f.start("./cmd/provider/config"), "set up")
	goesDirect(f, report, "internal/controller/zz_watch_setup.go")
}

func TestGoingOnWithoutAFork(t *testing.T) {
	f := newFixture(t, "family")
	testmod.Write(t, f.dir, "go.mod", f.read("go.mod")+"\nreplace "+upjetV2+" => ./fork\n")
	f.commit()
	c := f.config()
	c.WithoutFork = true
	const told = "## A fork that is left behind\n\nWhat ./fork changes in " + upjetV2 + "@v2.2.0 cannot be read: "
	wantIn(t, f.run(c, 0), told)
	wantIn(t, f.read("go.mod"), "!./fork")
	wantIn(t, f.run(f.config(), 0), told)
}

func TestWhatIsLeftToTheAuthor(t *testing.T) {
	f := newFixture(t, "v1")
	testmod.Write(t, f.dir, "internal/clients/own.go",
		"package clients\n\nimport xp \""+runtimeV1+"/apis/common/v1\"\n\nvar _ xp.PublishConnectionDetailsTo\n")
	f.commit()
	wantIn(t, f.run(f.config(), 1), "- `internal/clients/own.go:5`", "undefined: xpv2.PublishConnectionDetailsTo",
		"Fix: Crossplane v2 has no external secret stores: delete this code.")
	f.must(os.Remove(filepath.Join(f.dir, "internal/clients/own.go")))
	wantIn(t, f.run(f.config(), 0), "the CRD is removed (storeconfigs.t.example.com)", "covers the earlier runs",
		"- passed KeepFloat64 (`cmd/generator/main.go`)", "- named the usage kind of the ProviderConfig (")
}

func TestAVersionThatCannotBeHadIsNeverDroppedUnseen(t *testing.T) {
	const missing = "golang.org/x/telemetry v0.0.0-20990101000000-000000000000"
	named := strings.Replace(missing, " ", "@", 1)
	needing := func(t *testing.T, suffix string) fixture {
		f := newFixture(t, "family")
		testmod.Write(t, f.dir, "go.mod", f.read("go.mod")+"\ntool golang.org/x/tools/cmd/goimports\n\nrequire "+missing+suffix+"\n")
		f.commit()
		return f
	}
	t.Run("indirect", func(t *testing.T) {
		f := needing(t, " // indirect")
		wantIn(t, f.run(f.config(), 0), named)
		wantIn(t, f.read("go.mod"), "!"+missing)
		wantIn(t, f.run(f.config(), 0), named)
	})
	t.Run("direct", func(t *testing.T) { needing(t, "").refuses(named, "nothing was written") })
}

func TestAFailedDownloadWritesNothing(t *testing.T) {
	answering := func(status int) *httptest.Server {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		t.Cleanup(proxy.Close)
		return proxy
	}
	down := answering(http.StatusOK)
	down.Close()
	f := newSerialFixture(t, "v1")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOSUMDB", "off")
	for _, proxy := range []string{answering(http.StatusBadGateway).URL, answering(http.StatusNotFound).URL, down.URL, "off"} {
		t.Setenv("GOPROXY", proxy)
		f.refuses("a module cannot be downloaded, so nothing was written")
	}
}

func TestAFailingStepIsNamed(t *testing.T) {
	f := newFixture(t, "v2.4")
	testmod.Write(t, f.dir, "hack/patch.sh", "echo no such luck >&2; exit 1\n")
	f.commit()
	wantIn(t, f.run(f.config(), 1), "- `apis/generate.go:5`", "no such luck")
}

func TestRefusalsWriteNothing(t *testing.T) {
	for want, spoil := range map[string]func(f fixture, c *Config, cancel func()){
		"commit or stash them first:\n  cmd/generator/main.go": func(f fixture, _ *Config, _ func()) {
			f.edit("cmd/generator/main.go", "func main", "// Mine.\nfunc main")
			testmod.Write(f, f.dir, "NOTES", "This one is in nobody's way.")
		},
		"run adopt with --without-fork": func(f fixture, _ *Config, _ func()) {
			testmod.Write(f, f.dir, "go.mod", f.read("go.mod")+"\nreplace "+upjetV1+" => ./fork\n")
		},
		"pass --replace":                func(_ fixture, c *Config, _ func()) { c.Replace = "" },
		"is not a checkout of typedref": func(f fixture, c *Config, _ func()) { c.Replace = f.dir },
		"needs git and a repository":    func(f fixture, _ *Config, _ func()) { f.must(os.RemoveAll(filepath.Join(f.dir, ".git"))) },
		"calls upjet's pipeline.Run":    func(f fixture, _ *Config, _ func()) { f.must(os.RemoveAll(filepath.Join(f.dir, "cmd"))) },
		"context canceled":              func(_ fixture, c *Config, cancel func()) { c.Progress = func(string, ...any) { cancel() } },
	} {
		t.Run("", func(t *testing.T) {
			f := newFixture(t, "v1")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			c := f.config()
			spoil(f, &c, cancel)
			f.unchanged(func() {
				_, err := Run(ctx, c)
				wantIn(t, fmt.Sprint(err), want, "!NOTES")
			})
		})
	}
}
