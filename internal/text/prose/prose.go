// Package prose takes a description through a Go comment into a CRD whole.
//
// On the way, a line that starts with + is a marker or a build tag, controller-tools
// drops one that starts with TODO and all that follows ---, and upjet drops each
// sentence that names Terraform. An invisible character keeps them from matching.
package prose

import (
	"go/build/constraint"
	"regexp"
	"strings"
)

// Guard is U+2063, the invisible separator.
const Guard = "\u2063"

var (
	hazard    = regexp.MustCompile(`^(\+|TODO|---)`)
	terraform = regexp.MustCompile(`(?i)(terra)(form)`)
	// A marker is one word, and then perhaps = and its arguments.
	marker  = regexp.MustCompile(`^// \+[A-Za-z][^\s=]*(\s*=.*|:.*)?$`)
	guarded = regexp.MustCompile(`(?i)(terra)` + Guard)
)

// Legal drops what a description may hold and Go source may not.
func Legal(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", ""), "\ufeff", "")
}

// Protect returns a description of which every line is text.
func Protect(description string) string {
	if description == "" {
		return ""
	}
	lines := strings.Split(strings.ReplaceAll(Legal(description), "\r", ""), "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if hazard.MatchString(line) {
			lines[i] = Guard + line
		}
	}
	return terraform.ReplaceAllString(strings.Join(lines, "\n"), "${1}"+Guard+"${2}")
}

// Comment finishes the // lines that upjet has made of a description. A line that
// starts with + stays a marker only if it looks like one, as authors' do.
func Comment(comment string) string {
	comment = PastUpjet(Legal(comment))
	var out strings.Builder
	for line := range strings.Lines(comment) {
		bare := strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(bare, "// +") && (!marker.MatchString(bare) || constraint.IsPlusBuild(bare)) {
			line = "// " + Guard + line[len("// "):]
		}
		out.WriteString(line)
	}
	return out.String()
}

// PastUpjet removes the guards that only upjet's filter needed.
func PastUpjet(text string) string {
	if !strings.Contains(text, Guard) {
		return text
	}
	return guarded.ReplaceAllString(text, "${1}")
}
