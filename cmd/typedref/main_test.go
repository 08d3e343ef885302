package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

const (
	sloSchema = `{"format_version":"1.0","provider_schemas":{"t":{"resource_schemas":{
		"t_monitor":{"block":{"attributes":{"name":{"type":"string","optional":true}}}},
		"t_net_interface":{"block":{"attributes":{"name":{"type":"string","optional":true}}}},
		"t_pin":{"block":{"attributes":{"code":{"type":"number","optional":true,"sensitive":true}}}},
		"t_slo":{"block":{"attributes":{"monitor_ids":{"type":["set","number"],"optional":true}}}}}}}}`
	sloConfig = "prefix: t\nmodule: example.com/t\nscopes: [cluster]\nresources:\n" +
		"  t_monitor:\n  t_slo:\n    references:\n      monitor_ids: {terraformName: t_monitor}\n"
)

// A workspace is a module with a schema and a config.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T, config string) workspace {
	t.Helper()
	w := workspace{t, testmod.New(t, "example.com/t")}
	testmod.Write(t, w.dir, "schema.json", sloSchema)
	testmod.Write(t, w.dir, "typedref.yaml", config)
	return w
}

// run takes a command line, in which FILES stands for the two file flags and @
// for the module. It wants each of says in the output, and returns stdout.
func (w workspace) run(line string, status int, says ...string) string {
	w.Helper()
	args := strings.Fields(strings.ReplaceAll(line, "FILES", "--schema @/schema.json --config @/typedref.yaml"))
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "@", w.dir)
	}
	var out, errOut strings.Builder
	if got := run(w.Context(), args, streams{strings.NewReader(""), &out, &errOut}); got != status {
		w.Errorf("%s: exit %d, want %d\n%s%s", line, got, status, &out, &errOut)
	}
	for _, want := range says {
		if !strings.Contains(out.String()+errOut.String(), want) {
			w.Errorf("%s: the output lacks %q:\n%s%s", line, want, &out, &errOut)
		}
	}
	return out.String()
}

func TestUsage(t *testing.T) {
	w := newWorkspace(t, sloConfig)
	w.run("", 2, "Usage: typedref COMMAND")
	w.run("--help", 0, "generate")
	w.run("help generate", 0, "--check")
	w.run("plna", 2, `did you mean "plan"?`)
	w.run("plan --schema @/schema.json", 2, "--config is required")
	w.run("plan FILES --output xml", 2, "use one of table, json")
	w.run("plan FILES extra", 2, `unexpected argument "extra"`)
	w.run("generate FILES", 2, "--out is required")
	w.run("plan --schema @/none.json --config @/typedref.yaml", 1, "cannot read the schema")
}

func TestPlan(t *testing.T) {
	w := newWorkspace(t, sloConfig)
	w.run("plan FILES", 0, "monitor_ids  set(number)  []*int64")
	w.run("plan FILES --keep-float64", 0, "[]*float64")
	newWorkspace(t, "keepFloat64: true\n"+sloConfig).run("plan FILES", 0, "[]*float64")
	newWorkspace(t, strings.Replace(sloConfig, "t_monitor}", "t_monitor, int64: true}", 1)).run("plan FILES --keep-float64", 0, "[]*int64")

	want := `{"references":[{"resource":"t_slo","path":"monitor_ids","ctyType":"set(number)","goType":"[]*int64","target":"t_monitor",` +
		`"source":"external-name","reason":"a number fed from an ID or an integer"}],"diagnostics":[]}`
	if got, err := json.Marshal(json.RawMessage(w.run("plan FILES --output json", 0))); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestJSONHoldsEveryMistake(t *testing.T) {
	for config, want := range map[string]int{
		sloConfig + "      monitor: {terraformName: t_monitor}\n      to_gone: {terraformName: t_gone}\n  t_gone:\n": 2,
		sloConfig + "colour: red\n": 1,
	} {
		var plan struct {
			Diagnostics []struct{ Severity, Message string }
		}
		out := newWorkspace(t, config).run("plan FILES --output json", 1)
		if err := json.Unmarshal([]byte(out), &plan); err != nil || len(plan.Diagnostics) != want || plan.Diagnostics[0].Severity != "error" {
			t.Errorf("got %s, %v, want %d errors", out, err, want)
		}
	}
}

func TestGenerateAndCheck(t *testing.T) {
	t.Setenv(cache.Env, t.TempDir())
	w := newWorkspace(t, sloConfig)
	before := testmod.Files(t, w.dir)
	w.run("generate FILES --out @ --check", 1, "package/crds/t.t.crossplane.io_slos.yaml: missing")
	w.run("generate FILES --out @/elsewhere", 1, "go mod init example.com/t")
	if diff := cmp.Diff(before, testmod.Files(t, w.dir)); diff != "" {
		t.Errorf("something was written:\n%s", diff)
	}
	w.run("generate FILES --out @", 0, "t_slo.monitor_ids: []*float64 -> []*int64")
	w.run("generate FILES --out @ --check", 0, "up to date")
	w.run("generate FILES --out @ --check --keep-float64", 1, "apis/t/v1alpha1/zz_slo_types.go: outdated")
	testmod.Go(t, w.dir, "build", "./...")

	testmod.Write(t, w.dir, "typedref.yaml", strings.Replace(sloConfig, "example.com/t", "example.com/u", 1))
	w.run("generate FILES --out @", 1, "make them the same")
}

func TestTheKeysForReferencesOverTime(t *testing.T) {
	t.Setenv(cache.Env, "off")
	const resolvers, controller = "apis/t/v1alpha1/zz_generated.typedref.go", "internal/controller/t/slo/zz_controller.go"
	w := newWorkspace(t, "follow: true\norderDeletion: true\nwithoutHooks: [report-references]\n"+
		strings.Replace(sloConfig, "t_monitor}", "t_monitor, waitReady: true}", 1))
	w.run("generate FILES --out @", 0)
	got := testmod.Read(t, w.dir, resolvers) + testmod.Read(t, w.dir, controller)
	for _, want := range []string{
		"resolve.BeginFollowing(", `"Monitor").WaitReady()`, `return []string{"Monitor.t.t.crossplane.io"}`,
		"watch.NewDeletionOrder(", "persist.Options{Quiet: true}",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the generated code lacks %s", want)
		}
	}
	testmod.Go(t, w.dir, "build", "./...")

	for config, says := range map[string]string{
		"withoutHooks: [wake]\n": `unknown hook "wake": ` +
			`the hooks are persist-references, report-references, wake-on-target`,
		"manifestReferences: true\nwithoutHooks: [guard]\n":  "manifest references need the hooks persist-references and guard",
		"follow: true\nwithoutHooks: [persist-references]\n": "following references needs the hook persist-references",
	} {
		testmod.Write(t, w.dir, "typedref.yaml", config+sloConfig)
		w.run("plan FILES", 1, says)
		w.run("generate FILES --out @", 1, says)
	}
}

func TestInitPrintsAConfigThatPassesPlan(t *testing.T) {
	w := newWorkspace(t, "")
	testmod.Write(t, w.dir, "schema.json", strings.Replace(sloSchema, "t_pin", "t_net_pin", 1))
	config := w.run("init --schema @/schema.json --module example.com/t", 0,
		"  t_monitor:\n    kind: Monitor\n", "kind: NetInterface", "kind: Pin\n    shortGroup: net\n",
		"t_net_interface: named NetInterface in the group net, since its kind Interface would")
	testmod.Write(t, w.dir, "typedref.yaml", config)
	w.run("plan FILES", 0)
}

func TestInitAdvisesItsOwnFlag(t *testing.T) {
	w := newWorkspace(t, "")
	testmod.Write(t, w.dir, "schema.json", strings.Replace(sloSchema, `{"t":`, `{"u":{},"t":`, 1))
	w.run("init --schema @/schema.json --module example.com/t", 1, "set --provider to one of t, u")
	w.run("init --schema @/schema.json --module example.com/t --provider t", 0, "provider: t\n")
}

func TestPlanShowsOptionsAndSettledFields(t *testing.T) {
	w := newWorkspace(t,
		"integers: ids\n"+strings.Replace(sloConfig, "t_monitor}", "t_monitor, append: true, waitReady: true}", 1)+"  t_pin:\n")
	w.run("plan FILES", 0, "OPTIONS", "append, waitReady",
		"t_pin     code         number       SecretRef  sensitive, so", "a number that is named as an ID")
	w.run("plan FILES --output json", 0, `"options": "append, waitReady"`, `"goType": "SecretRef"`)
	w.run("plan FILES --keep-float64", 1, "integers and keepFloat64 contradict")

	// Without the hook, nothing would read the Secret.
	const off = "withoutHooks: [typed-values]\n" + sloConfig + "  t_pin:\n"
	testmod.Write(t, w.dir, "typedref.yaml", off)
	w.run("plan FILES", 1, "t_pin: code: upjet alone cannot carry the field")
	w.run("generate FILES --out @", 1, "t_pin: code: upjet alone cannot carry the field")
	testmod.Write(t, w.dir, "typedref.yaml", off+"    fields: {code: {omit: true}}\n")
	w.run("plan FILES", 0)
}
