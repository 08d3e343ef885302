// Package spell words messages: the name that a misspelt one was meant to be, and plurals.
package spell

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// maxLen bounds the quadratic distance on input that is no name at all.
const maxLen = 200

// Nearest returns the candidate closest to word, or "" when none is close.
// Case and underscores are ignored, so monitorIds finds monitor_ids.
func Nearest(word string, candidates []string) string {
	if len(word) > maxLen {
		return ""
	}
	w := Fold(word)
	best, bestDistance := "", max(2, len(w)/3)+1
	for _, c := range candidates {
		// The lengths alone rule most candidates out.
		folded := Fold(c)
		d := max(len(w)-len(folded), len(folded)-len(w))
		if d <= bestDistance {
			d = levenshtein.Distance(w, folded, nil)
		}
		if strings.HasSuffix(c, "_"+word) {
			d = min(d, 2) // A resource name without its provider prefix.
		}
		if d < bestDistance || (d == bestDistance && best != "" && c < best) {
			best, bestDistance = c, d
		}
	}
	return best
}

// Hint returns `did you mean "x"?`, or otherwise when no candidate is close.
func Hint(word string, candidates []string, otherwise string) string {
	if c := Nearest(word, candidates); c != "" {
		return fmt.Sprintf("did you mean %q?", c)
	}
	return otherwise
}

// Count returns "1 result" or "2 results".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Fold is the same for team_id, teamId and TeamID.
func Fold(s string) string {
	return strings.ToLower(strings.ReplaceAll(s, "_", ""))
}
