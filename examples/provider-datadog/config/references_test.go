package config

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/mermaid"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
	"github.com/typedref/typedref/pkg/types/reference"
)

var update = flag.Bool("update", false, "rewrite the snapshot")

func TestReferences(t *testing.T) {
	snapshot.Match(t, "testdata/references.txtar", *update, snapshot.Provider{Cluster: GetProvider()})
}

func TestTheREADMEHasTheGraph(t *testing.T) {
	var graph strings.Builder
	if err := mermaid.Render(&graph, reference.NewPlan(GetProvider()), mermaid.Filter{}); err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("../README.md")
	if err != nil || !strings.Contains(string(readme), graph.String()) {
		t.Errorf("README.md lacks this graph (%v):\n%s", err, &graph)
	}
}
