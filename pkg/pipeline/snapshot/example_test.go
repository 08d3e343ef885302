package snapshot_test

import (
	"os"
	"testing"

	"github.com/typedref/typedref/pkg/pipeline"
	"github.com/typedref/typedref/pkg/pipeline/snapshot"
)

// This is the body of a test in a provider's config package.
func ExampleMatch() {
	var t *testing.T // The test's own.

	p, err := pipeline.Load("..", nil)
	if err != nil {
		t.Fatal(err)
	}
	snapshot.Match(t, "testdata/references.txtar", os.Getenv("UPDATE") != "", snapshot.Provider{
		Cluster: p.Cluster, Namespaced: p.Namespaced, RootDir: "..", Options: []pipeline.Option{p.Option},
	})
}
