package lifecycle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
)

// TestLifeCycle holds the fixtures to each plugin's version, schema and results. This holds the page to the fixtures.
func TestThePageHasTheFixturesNumbers(t *testing.T) {
	var results, whyNot []string
	var all tally
	for _, p := range plugins() {
		f := readFixtures(t, p.name)
		var one tally
		one.add(f)
		all.add(f)
		results = append(results, fmt.Sprintf("| `%s` %s | %s | %s |", p.name, f.Version, f.SDK, one))
		whyNot = slices.Concat(whyNot,
			f.TypedrefFails.rows(p.name, "typedref fails"), f.PluginFails.rows(p.name, "The plugin fails"),
			f.Cannot.rows(p.name, "Cannot run here"), f.Unwritten.rows(p.name, "No fixture"))
	}
	results = append(results, fmt.Sprintf("| All | | %s |", all))

	page := testmod.Read(t, rig.Path(), "docs/reference/plugins.md")
	rowsWithNumbers := regexp.MustCompile(`(?m)^\|.* \d+ \|.*`).FindAllString(page, -1)
	diff := cmp.Diff(rowsWithNumbers, slices.Concat(results, whyNot))
	if diff != "" {
		t.Errorf("the page's rows (-) are not the fixtures' (+):\n%s", diff)
	}
}

type tally struct {
	kinds, canRun, passed int
}

func (n *tally) add(f fixtures) {
	n.kinds += len(f.resources())
	n.canRun += len(f.resources()) - len(f.Cannot.resources())
	n.passed += len(f.passing())
}

func (n tally) String() string {
	return fmt.Sprintf("%d | %d | %d", n.kinds, n.canRun, n.passed)
}

func (r reasons) rows(plugin, verdict string) (rows []string) {
	for _, reason := range slices.Sorted(maps.Keys(r)) {
		rows = append(rows, fmt.Sprintf("| `%s` | %d | %s | %s |", plugin, len(r[reason]), verdict, reason))
	}
	return rows
}
