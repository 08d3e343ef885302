//go:build adopt

package adopt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/testmod"
)

const goalsCRD = "package/crds/watch.t.example.com_goals.yaml"

func TestUpjetV1(t *testing.T) {
	const integers = "pipeline.Integers(pipeline.FromIDNames())"
	f := newFixture(t, "v1")
	wantIn(t, f.adopt(), "upjet: v1.2.0 to v2.", "## CRDs: breaking changes\n\n- the CRD is removed (storeconfigs.t.example.com)",
		"pass `"+integers+"` in place of `pipeline.KeepFloat64()` at cmd/generator/main.go:12",
		"\n\n- `t_watch_goal.probe_ids`\n- `t_watch_goal.team_id`\n\n")
	wantIn(t, f.start("./cmd/provider", "-enable-external-secret-stores=false"), "set up")
	wantIn(t, f.read("cmd/generator/main.go"), "pipeline.KeepFloat64(), pipeline.WithCRDs())", "!WarnOnDropped")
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

func TestRuntimeV21(t *testing.T) {
	f := newFixture(t, "v2.1")
	dry := f.config()
	dry.DryRun = true
	var planned string
	f.unchanged(func() { planned = f.run(dry, 0) })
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
	f.adopt()
	wantIn(t, f.read(goalsCRD), "Goal is the patched Schema")

	// The way back, as docs/maintaining/adopt.md has it.
	f.edit("cmd/generator/main.go", "github.com/typedref/typedref/pkg/pipeline", upjetV2+"/pkg/pipeline")
	f.edit("cmd/generator/main.go", ", pipeline.KeepFloat64()", "")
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

func TestWhatIsLeftToTheAuthor(t *testing.T) {
	f := newFixture(t, "v1")
	testmod.Write(t, f.dir, "internal/clients/own.go",
		"package clients\n\nimport xp \""+runtimeV1+"/apis/common/v1\"\n\nvar _ xp.PublishConnectionDetailsTo\n")
	f.commit()
	wantIn(t, f.run(f.config(), 1), "- `internal/clients/own.go:5`", "undefined: xpv2.PublishConnectionDetailsTo",
		"Fix: Crossplane v2 has no external secret stores: delete this code.")
	f.must(os.Remove(filepath.Join(f.dir, "internal/clients/own.go")))
	wantIn(t, f.run(f.config(), 0), "the CRD is removed (storeconfigs.t.example.com)")
}

func TestAVersionThatCannotBeHadIsNeverDroppedUnseen(t *testing.T) {
	const missing = "golang.org/x/telemetry v0.0.0-20990101000000-000000000000"
	for suffix, problems := range map[string]int{"// indirect": 0, "": 1} {
		t.Run(suffix, func(t *testing.T) {
			f := newFixture(t, "family")
			testmod.Write(t, f.dir, "go.mod", f.read("go.mod")+"\ntool golang.org/x/tools/cmd/goimports\n\nrequire "+missing+" "+suffix+"\n")
			f.commit()
			wantIn(t, f.run(f.config(), problems), strings.Replace(missing, " ", "@", 1))
			if kept := strings.Contains(f.read("go.mod"), missing); kept != (problems == 1) {
				t.Errorf("go.mod is:\n%s", f.read("go.mod"))
			}
		})
	}
}

func TestAFailingStepIsNamed(t *testing.T) {
	f := newFixture(t, "v2.4")
	testmod.Write(t, f.dir, "hack/patch.sh", "echo no such luck >&2; exit 1\n")
	f.commit()
	wantIn(t, f.run(f.config(), 1), "- `apis/generate.go:5`", "no such luck")
}

type writerFunc func()

func (w writerFunc) Write(p []byte) (int, error) {
	w()
	return len(p), nil
}

func TestRefusalsWriteNothing(t *testing.T) {
	for want, spoil := range map[string]func(f fixture, c *Config, cancel func()){
		"commit or stash them first:\n  cmd/generator/main.go": func(f fixture, _ *Config, _ func()) {
			f.edit("cmd/generator/main.go", "func main", "// Mine.\nfunc main")
			testmod.Write(f, f.dir, "NOTES", "This one is in nobody's way.")
		},
		"go.mod:16: " + upjetV1 + " is replaced by example.com/fork v1.0.0": func(f fixture, _ *Config, _ func()) {
			testmod.Write(f, f.dir, "go.mod", f.read("go.mod")+"\n\n\nreplace "+upjetV1+" => example.com/fork v1.0.0\n")
		},
		"pass --replace":                func(_ fixture, c *Config, _ func()) { c.Replace = "" },
		"is not a checkout of typedref": func(f fixture, c *Config, _ func()) { c.Replace = f.dir },
		"needs git and a repository":    func(f fixture, _ *Config, _ func()) { f.must(os.RemoveAll(filepath.Join(f.dir, ".git"))) },
		"calls upjet's pipeline.Run":    func(f fixture, _ *Config, _ func()) { f.must(os.RemoveAll(filepath.Join(f.dir, "cmd"))) },
		"context canceled":              func(_ fixture, c *Config, cancel func()) { c.Progress = writerFunc(cancel) },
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
