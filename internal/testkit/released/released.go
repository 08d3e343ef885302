// Package released holds today's code to what users stored with the releases.
package released

import (
	"testing"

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
