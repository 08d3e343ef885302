package adopt

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/adopt/rewrite"
)

const compileFix = "change the line to compile with the versions now in go.mod; `go doc` shows a package's present form"

var positioned = regexp.MustCompile(`(?m)^(\S.*?\.go):(\d+):\d+: (.*(?:\n\t.*)*)`)

// unavailable matches what the go command says of a module that it could not get.
var unavailable = regexp.MustCompile(`reading \S+://|Get "\S+://|module lookup disabled|unknown revision|invalid version|` +
	`git ls-remote|verifying (module|go\.mod|\S+@)|unrecognized import path|toolchain not available|zip: not a valid|` +
	`(?m)^(go: |.*\.go:\d+:\d+: )[^\s/]+(/\S+)?@v[^\s/]+: `)

// checkDownloads makes an error of a failure that no edit of the provider's code would mend.
func checkDownloads(failure error) error {
	if failure == nil || !unavailable.MatchString(failure.Error()) {
		return nil
	}
	return errors.Errorf("a module cannot be downloaded, so nothing was written:\n  %s\n"+
		"Make it available to the go command, or replace it in go.mod and commit, and run adopt again",
		strings.Join(cut(telling(failure)), "\n  "))
}

// telling leaves out the lines with which the go command only says how far it got.
func telling(failure error) []string {
	return slices.DeleteFunc(strings.Split(failure.Error(), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "go: downloading ") || strings.HasPrefix(line, "go: finding ") ||
			strings.HasPrefix(line, "exit status ") || strings.Contains(line, `: running "`)
	})
}

// problems reads the output of a go command that ran in dir. If that names no
// line of Go source, it becomes the text of otherwise.
func (s *scratch) problems(failure error, dir string, otherwise rewrite.Problem) (found []rewrite.Problem) {
	output := strings.Join(telling(failure), "\n")
	for _, match := range positioned.FindAllStringSubmatch(output, -1) {
		file := anchored(filepath.Join(s.root, dir), match[1])
		if below, err := filepath.Rel(s.root, file); err == nil && filepath.IsLocal(below) {
			file = filepath.ToSlash(below)
		}
		line, _ := strconv.Atoi(match[2]) // It is digits.
		p := rewrite.Problem{File: file, Line: line, Problem: match[3], Fix: cmp.Or(rewrite.FixFor(match[3]), compileFix)}
		if !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	if len(found) == 0 {
		otherwise.Problem = cmp.Or(strings.ReplaceAll(output, s.root+string(filepath.Separator), ""), "the step failed without a word")
		otherwise.Fix = cmp.Or(rewrite.FixFor(output), otherwise.Fix)
		found = append(found, otherwise)
	}
	return found
}
