// Package released holds today's code to the releases. Its tests compare
// the exported API, and run the frozen fixtures in testdata.
package released

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// The releases, by commit.
const (
	First = "b8371c2"
	Last  = "cda90e2"
)

// Checkout returns a folder with a release's source. It needs a clone that
// has the history.
func Checkout(tb testing.TB, release string) string {
	tb.Helper()
	dir := tb.TempDir()
	testmod.Run(tb, dir, "git", "clone", "--quiet", "--no-checkout", corpus.Checkout(), ".")
	testmod.Run(tb, dir, "git", "checkout", "--quiet", "--detach", release)
	return dir
}

// Fixture returns the files of one of the first release's frozen archives.
func Fixture(tb testing.TB, archive string) []txtar.File {
	tb.Helper()
	return txtar.Parse([]byte(testmod.Read(tb, fixtures(), archive+".txtar"))).Files
}

// Unpack writes frozen archives into a folder.
func Unpack(tb testing.TB, dir string, archives ...string) {
	tb.Helper()
	for _, archive := range archives {
		for _, f := range Fixture(tb, archive) {
			testmod.Write(tb, dir, f.Name, string(f.Data))
		}
	}
}

func fixtures() string {
	return filepath.Join(corpus.Checkout(), "internal", "testkit", "released", "testdata", First)
}
