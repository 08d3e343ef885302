//go:build corpus

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/graph"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/project/edit"
	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/pkg/suggest"
	"github.com/typedref/typedref/pkg/types/reference"
)

func TestTheCorpusMeetsTheTargets(t *testing.T) {
	t.Parallel()
	var all []outcome
	for _, entry := range corpus.Entries() {
		all = append(all, must(measure(corpus.Dir(t, entry)))(t)...)
	}
	if err := checkTargets(all); err != nil {
		t.Error(err)
	}
	for _, o := range all {
		if o.wanted && (!o.correct() || !o.sameSource()) {
			t.Errorf("a wanted reference is not found: %v", o)
		}
	}
}

// planGo prints the plan of each entry with its compiled suggestions.
const planGo = `package main

import (
	"fmt"
	"log"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/pkg/types/reference"
%s)

func plan(dir string, configure func(*config.Provider)) {
	p, err := project.Load(dir+"/schema.json", dir+"/typedref.yaml")
	if err != nil {
		log.Fatal(err)
	}
	configure(p.Provider())
	p.Provider().ConfigureResources()
	text, err := reference.NewPlan(p.Provider()).MarshalJSON()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%%s\n", text)
}

func main() {
%s}
`

func cycles(t *testing.T, plan *reference.Plan) int {
	t.Helper()
	var drawn strings.Builder
	if err := graph.Render(&drawn, plan, graph.Filter{}); err != nil {
		t.Fatal(err)
	}
	return strings.Count(drawn.String(), "required cycle")
}

// The YAML of every entry must plan, with all that it had and all that was
// suggested, and the Go must compile and give the same plan.
func TestTheCorpusPlansWithItsSuggestions(t *testing.T) {
	t.Parallel()
	const virtual = "tools/score/pasted"
	tmp := t.TempDir()
	var imports, calls, want strings.Builder
	var overlay []string
	addGo := func(name string, text []byte) {
		overlay = append(overlay,
			fmt.Sprintf("%q: %q", filepath.Join(corpus.Checkout(), virtual, name), write(t, filepath.Join(tmp, name), text)))
	}
	for _, entry := range corpus.Entries() {
		dir := corpus.Dir(t, entry)
		configPath := filepath.Join(dir, "typedref.yaml")
		p := must(project.Load(filepath.Join(dir, "schema.json"), configPath))(t)
		before, suggestions := reference.NewPlan(p.Provider()), suggest.References(p.Provider())

		edited := must(edit.Add(must(os.ReadFile(configPath))(t), suggestions))(t)
		pasted := project.New(must(project.ReadConfig(write(t, filepath.Join(tmp, "typedref.yaml"), edited)))(t), p.Schema)
		after := reference.NewPlan(pasted.Provider()).With(pasted.Diagnostics...)
		if diff := cmp.Diff(before.Diagnostics(), after.Diagnostics()); diff != "" || after.Err() != nil {
			t.Errorf("%s: %v (-before +after):\n%s", entry, after.Err(), diff)
		}
		targets := func(plan *reference.Plan) (n int) {
			for _, b := range plan.Bindings() {
				n += len(b.Targets)
			}
			return n
		}
		if got := targets(after) - targets(before); got != len(suggestions) || got == 0 {
			t.Errorf("%s: the plan gained %d targets from %d suggestions", entry, got, len(suggestions))
		}
		if cycles(t, after) > cycles(t, before) {
			t.Errorf("%s: the suggestions close a cycle of required references", entry)
		}
		if again := suggest.References(pasted.Provider()); len(again) > 0 {
			t.Errorf("%s: a second run suggests %v", entry, again)
		}

		var code bytes.Buffer
		if err := suggest.WriteGo(&code, suggestions); err != nil {
			t.Fatal(err)
		}
		addGo(filepath.Join(entry, "suggested.go"), code.Bytes())
		fmt.Fprintf(&imports, "%s \"github.com/typedref/typedref/%s/%[1]s\"\n", entry, virtual)
		fmt.Fprintf(&calls, "plan(%q, %s.ConfigureSuggested)\n", dir, entry)
		fmt.Fprintf(&want, "%s\n", must(after.MarshalJSON())(t))
	}

	addGo("main.go", fmt.Appendf(nil, planGo, imports.String(), calls.String()))
	overlayPath := write(t, filepath.Join(tmp, "overlay.json"), []byte(`{"Replace":{`+strings.Join(overlay, ",")+`}}`))
	cmd := exec.CommandContext(t.Context(), "go", "run", "-ldflags=-s -w", "-overlay", overlayPath, "./"+virtual)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = corpus.Checkout(), &stderr
	got, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v:\n%s", err, stderr.String())
	}
	if string(got) != want.String() {
		t.Errorf("the plans differ (-YAML +Go):\n%s", cmp.Diff(strings.Split(want.String(), "},"), strings.Split(string(got), "},")))
	}
}

func BenchmarkSuggestAWS(b *testing.B) {
	dir := corpus.Dir(b, "aws")
	for b.Loop() {
		suggest.References(must(project.Load(filepath.Join(dir, "schema.json"), filepath.Join(dir, "typedref.yaml")))(b).Provider())
	}
}
