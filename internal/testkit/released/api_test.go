package released

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

var apidiff = flag.String("apidiff", "", "the apidiff program, with which to compare the exported API")

func TestTheReleasedAPIStillWorks(t *testing.T) {
	if *apidiff == "" {
		t.Skip("run `make api`")
	}
	release := Checkout(t, Last)
	for _, m := range []struct{ dir, pkg string }{{".", "pkg/resolve"}, {"discovery", "discovery"}} {
		t.Run(m.pkg, func(t *testing.T) {
			// apidiff exits with 0 whatever it finds, so it has to find this.
			testmod.Write(t, release, m.pkg+"/canary.go", "package "+filepath.Base(m.pkg)+"\n\nfunc Canary() {}\n")
			module, exported := filepath.ToSlash(filepath.Join("github.com/typedref/typedref", m.dir)), filepath.Join(t.TempDir(), "api")
			testmod.Run(t, filepath.Join(release, m.dir), *apidiff, "-m", "-w", exported, module)
			report := testmod.Run(t, filepath.Join(corpus.Checkout(), m.dir), *apidiff, "-m", "-incompatible", exported, module)

			canary := false
			for line := range strings.Lines(report) {
				if strings.HasSuffix(line, "Canary: removed\n") {
					canary = true
				} else if !strings.HasPrefix(line, "Ignoring internal package") {
					t.Errorf("incompatible with %s: %s", Last, line)
				}
			}
			if !canary {
				t.Errorf("apidiff missed a function that was removed:\n%s", report)
			}
		})
	}
}
