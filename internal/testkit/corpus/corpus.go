// Package corpus finds the schemas and references of published providers that
// tests and benchmarks run on. They are not part of the repository.
package corpus

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pkg/errors"
)

// Entries names the providers of the corpus, the largest last.
func Entries() []string {
	return []string{"hcloud", "github", "linode", "azuread", "ionoscloud", "digitalocean", "grafana", "cloudflare", "datadog", "aws"}
}

// Select returns the entries that a list with commas names, where small stands
// for all but the largest. Each must be known and present: whoever asks for an
// entry must not get a pass without it.
func Select(list string) ([]string, error) {
	all := Entries()
	var entries []string
	for name := range strings.SplitSeq(list, ",") {
		switch {
		case name == "small":
			entries = append(entries, all[:len(all)-1]...)
		case slices.Contains(all, name):
			entries = append(entries, name)
		default:
			return nil, errors.Errorf("the corpus has no entry %q: set ENTRIES to small, or to some of %s", name, strings.Join(all, ","))
		}
	}
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(Root(), entry, "schema.json")); err != nil {
			return nil, errors.Wrap(err, "the corpus is missing; set TYPEDREF_CORPUS to its folder")
		}
	}
	return entries, nil
}

// Root is $TYPEDREF_CORPUS, or else ../shared/corpus beside the checkout.
func Root() string {
	if dir := os.Getenv("TYPEDREF_CORPUS"); dir != "" {
		return dir
	}
	return filepath.Join(Checkout(), "..", "shared", "corpus")
}

// Checkout is the root of the typedref source tree.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Dir returns an entry's folder, or fails the test. One that `make test` would run has the build tag corpus.
func Dir(tb testing.TB, entry string) string {
	tb.Helper()
	dir := filepath.Join(Root(), entry)
	if _, err := os.Stat(dir); err != nil {
		tb.Fatalf("the corpus is absent (set TYPEDREF_CORPUS): %v", err)
	}
	return dir
}
