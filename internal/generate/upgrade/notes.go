package upgrade

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/schema/crddiff"
	"github.com/typedref/typedref/internal/text/spell"
)

// Notes returns Markdown for a release, which is empty when nothing changes.
func (r Report) Notes() string {
	var resources, fields []string
	for _, f := range r.Additions {
		if f.Path == "" {
			resources = append(resources, fmt.Sprintf("- `%s`, for `%s`", f.Kind, f.Resource))
		} else {
			fields = append(fields, "- "+subject([]string{f.Kind}, f)+": "+f.Change)
		}
	}
	return Section("Breaking changes", harms(r.Breaks)) + Section("New API versions", r.versions()) +
		Section("New resources", resources) + Section("New and changed fields", fields) +
		Section("Changed by the provider's configuration", harms(r.Authors))
}

// Section is empty without items.
func Section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "### " + heading + "\n\n" + strings.Join(items, "\n") + "\n\n"
}

func subject(kinds []string, f Finding) string {
	text := "`" + strings.Join(spell.Few(kinds), "`, `") + "`"
	if f.Field != "" {
		text += " `" + f.Field + "`"
	}
	return text
}

// harms has the worst first, and once what many kinds share.
func harms(findings []Finding) (items []string) {
	var order []Finding
	kinds := map[Finding][]string{}
	for _, f := range findings {
		shared := Finding{Field: f.Field, Change: f.Change, Harm: f.Harm}
		if kinds[shared] == nil {
			order = append(order, shared)
		}
		kinds[shared] = append(kinds[shared], f.Kind)
	}
	slices.SortStableFunc(order, func(a, b Finding) int { return int(b.Harm - a.Harm) })

	for _, f := range order {
		item := "- " + subject(kinds[f], f) + ": " + f.Change
		if f.Harm != crddiff.Harmless {
			item += ", so " + f.Harm.String()
		}
		items = append(items, item)
	}
	return items
}

func (r Report) versions() (items []string) {
	for _, name := range slices.Sorted(maps.Keys(r.after)) {
		was, is := r.before[name], r.after[name]
		if was == nil || !slices.Contains(is.Versions[1:], was.Versions[0]) {
			continue
		}
		items = append(items,
			fmt.Sprintf("- `%s` is now `%s`. Objects and manifests of `%s` are converted", is.kind(), is.Versions[0], was.Versions[0]))
		for _, f := range r.Converted {
			if f.Resource == name {
				items = append(items, "  - `"+f.Field+"`: "+f.Change)
			}
		}
	}
	return items
}
