package examples

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

var plugins = flag.String("plugins", "postgresql", "the plugins to ask")

// program links the kinds and not their controllers, which would take far longer to compile.
const program = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/typedref/typedref/internal/testkit/examples"
	"k8s.io/apimachinery/pkg/runtime"

	apis "%s/apis/namespaced"
)

func main() {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	results, err := examples.Validate(context.Background(), ".", os.Args[1], scheme)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := json.Marshal(results)
	if err := os.WriteFile("results.json", text, 0o600); err != nil {
		log.Fatal(err)
	}
}
`

// needsMore matches SDKv2's and the Framework's refusals of a manifest that lacks an optional argument.
var needsMore = regexp.MustCompile(
	`(?i)must be (specified|configured|set)|No attribute specified|Missing (required|Attribute)|(is|as) required|Not enough list items`)

func TestThePluginValidatesTheExamples(t *testing.T) {
	for name := range strings.SplitSeq(*plugins, ",") {
		t.Run(name, func(t *testing.T) {
			results, kinds := validate(t, name)
			valid, incomplete := 0, 0
			for _, r := range results {
				switch {
				case r.Error == "":
					valid++
				case !r.ByPlugin:
					t.Errorf("%s does not reach the plugin: %s", r.Resource, r.Error)
				case needsMore.MatchString(r.Error):
					incomplete++
				}
			}

			row := fmt.Sprintf("| %d | %d (%d%%) | %d | %d |", kinds, valid, (200*valid+kinds)/(2*kinds), incomplete, kinds-valid-incomplete)
			published := regexp.MustCompile(`(?m)^\| ` + name + ` [0-9.]+ ` + regexp.QuoteMeta(row) + `$`)
			if len(results) != kinds || !published.MatchString(testmod.Read(t, rig.Path(), "docs/maintaining/new.md")) {
				t.Errorf("%d of %d kinds have an example, and the docs should say: %s", len(results), kinds, row)
			}
		})
	}
}

type result struct {
	Resource, Error string
	ByPlugin        bool
}

func validate(t *testing.T, name string) (results []result, kinds int) {
	// Its path lets the program import the test kit.
	module, binary := "github.com/typedref/typedref/e2e/examples/"+name, rig.Plugin(t, name)
	dir := rig.New(t, "examples-"+name, "--plugin", binary, "--module", module)
	testmod.Write(t, dir, "cmd/validate/main.go", fmt.Sprintf(program, module))
	rig.Go(t, dir, "run", "-gcflags="+module+"/...=-N -l", "-ldflags=-s -w", "./cmd/validate", binary)

	rig.Must(t, json.Unmarshal([]byte(testmod.Read(t, dir, "results.json")), &results))
	config, err := project.ReadConfig(filepath.Join(dir, project.ConfigFile))
	rig.Must(t, err)
	return results, len(config.Resources)
}
