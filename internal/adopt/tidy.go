package adopt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"github.com/typedref/typedref/internal/repo/tree"
)

// outage matches a failure that says nothing of what a proxy has.
var outage = regexp.MustCompile(`Get "\S+://|reading \S+://\S+ (5\d\d|429) `)

func loweredNote(missing gomodule.Version) string {
	return fmt.Sprintf("%s cannot be downloaded, so go.mod now has the version that other modules ask for", missing)
}

// tidy bears with what a module proxy lacks, as far as that is harmless. It does
// not start with go mod tidy -e, which drops such a requirement without a word.
// untidy is the failure that -e was needed for.
func (s *scratch) tidy(ctx context.Context) (notes []string, untidy, err error) {
	for {
		failure := s.goCommand(ctx, "mod", "tidy")
		if failure == nil {
			return notes, nil, nil
		}
		if outage.MatchString(failure.Error()) {
			return notes, nil, failure
		}
		text, err := os.ReadFile(filepath.Join(s.root, "go.mod"))
		if err != nil {
			return nil, nil, err
		}
		mod, err := parseModule(text)
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(mod.Require, func(r *modfile.Require) bool {
			return strings.Contains(failure.Error(), r.Mod.String()+": reading ")
		})
		if i < 0 {
			// It is a dependency's test, or an import that the compiler will name with its line.
			notes = append(notes, "`go mod tidy` fails, so go.mod was tidied with -e: run it to see why")
			return notes, failure, s.goCommand(ctx, "mod", "tidy", "-e")
		}
		missing := *mod.Require[i]
		note := loweredNote(missing.Mod)
		if !missing.Indirect || slices.Contains(notes, note) {
			return notes, nil, failure
		}
		notes = append(notes, note)
		_ = mod.DropRequire(missing.Mod.Path) // It never fails.
		if err := tree.Write(s.root, tree.Files{"go.mod": mod.bytes()}); err != nil {
			return nil, nil, err
		}
	}
}
