package adopt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/repo/layout"
)

var (
	findPattern = regexp.MustCompile(`-i?name '?([^' ]*)`)
	findDeletes = regexp.MustCompile(` (-delete|-exec rm( -\w+)? '?\{\}'? (\+|\\+;)|(-print0 )?\| xargs( -\w+)* rm( -\w+)?)$`)
	// deletesGenerated finds in a line of shell what withoutCleaning could not take out.
	deletesGenerated = regexp.MustCompile(
		`(?m)^[^#\n]*((\brm\b.*(zz_|package/crds))|((zz_|package/crds).*(-delete|\brm\b)))`)
)

// withoutCleaning returns a command without the parts that delete generated files, which may leave nothing.
func withoutCleaning(d rewrite.Directive) (rest string, deletesCRDs bool) {
	script := shellWrapper.ReplaceAllString(d.Command, "$1")
	var kept []string
	for part := range strings.SplitSeq(script, " && ") {
		words := strings.Fields(part)
		switch {
		case len(words) < 2:
		case words[0] == "cd":
			return d.Command, false // The paths that follow cannot be told.
		case words[0] == "rm" && !strings.ContainsAny(part, "&|;$"):
			others := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
				deletesCRDs = deletesCRDs || isIn(layout.CRDs, fromRoot(d, word))
				return isIn(layout.CRDs, fromRoot(d, word)) || isIn(layout.Examples, fromRoot(d, word))
			})
			if !slices.ContainsFunc(others[1:], func(word string) bool { return !strings.HasPrefix(word, "-") }) {
				continue
			} else if len(others) < len(words) {
				part = strings.Join(others, " ")
			}
		case words[0] == "find" && layout.IsWritten(fromRoot(d, words[1])) && findsGenerated(part):
			continue
		}
		kept = append(kept, part)
	}
	if len(kept) == 0 {
		return "", deletesCRDs
	}
	return strings.Replace(d.Command, script, strings.Join(kept, " && "), 1), deletesCRDs
}

// isIn reports whether a word of rm is a folder, or all that is in it.
func isIn(dir, word string) bool {
	return word == dir || (path.Dir(word) == dir && strings.HasPrefix(path.Base(word), "*"))
}

func onlyDeletesCRDs(d rewrite.Directive) bool {
	rest, deletesCRDs := withoutCleaning(d)
	return deletesCRDs && rest == ""
}

// findsGenerated reports whether a find command deletes only zz_ files, or empty folders.
func findsGenerated(command string) bool {
	picks := findDeletes.ReplaceAllString(command, "")
	if picks == command || strings.ContainsAny(picks, "&|;$") {
		return false
	}
	patterns := findPattern.FindAllStringSubmatch(picks, -1)
	if len(patterns) == 0 {
		return strings.Contains(picks, " -empty")
	}
	return !slices.ContainsFunc(patterns, func(p []string) bool { return !strings.HasPrefix(p[1], "zz_") })
}

// checkCleaners reports the lines that still delete generated files before a generator, themselves or by a script.
func (m *move) checkCleaners(names []string) {
	var suspects []rewrite.Problem
	for _, name := range names {
		for _, d := range m.directives(name) {
			if m.roleOf(d) == generator {
				m.problems = append(m.problems, suspects...)
				return
			}
			if m.deletesGenerated(d) {
				suspects = append(suspects, rewrite.Problem{
					File: d.File, Line: d.Line, Problem: "this step deletes CRDs or zz_ files, which the generator compares its work with",
					Fix: "take that out of the step, since the generator removes what is stale",
				})
			}
		}
	}
}

func (m *move) deletesGenerated(d rewrite.Directive) bool {
	return deletesGenerated.MatchString(d.Command) || slices.ContainsFunc(strings.Fields(d.Command), func(word string) bool {
		script := fromRoot(d, strings.Trim(word, `"`))
		return slices.Contains([]string{"", ".sh"}, path.Ext(script)) && deletesGenerated.Match(m.files[script])
	})
}
