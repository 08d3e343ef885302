package upgrade

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/crddiff"
)

// AcceptEnv lists the resources whose breaks are accepted. It is no key of the config, since it must not outlast one upgrade.
const AcceptEnv = "TYPEDREF_ACCEPT"

// Stop returns an error for the breaks that are not accepted. inYAML says where the author configures resources.
func (r Report) Stop(accepted []string, inYAML bool) error {
	open := slices.DeleteFunc(slices.Clone(r.Breaks), func(f Finding) bool { return slices.Contains(accepted, f.Resource) })
	if len(open) == 0 {
		return nil
	}

	lines := []string{"The new schema would break what users have stored or written, so nothing was generated:", ""}
	if r.before == nil {
		lines[0] = "This would break what users have stored or written, so nothing was generated. " +
			"There is no " + layout.Lock + " yet, to tell whether a new schema does it:"
	}
	names := slices.Clone(accepted)
	for _, f := range open {
		lines, names = append(lines, "  "+f.line()), append(names, f.Resource)
	}

	lines = append(lines, "", "The ways on:", "")
	if slices.ContainsFunc(open, func(f Finding) bool { return f.Harm == crddiff.Endangers }) {
		lines[0] = "This would take a policy from stored objects, so nothing was generated:"
		lines = append(lines, "  Keep the field: pass pipeline.KeepManagementPolicy() to the pipeline")
	} else if edits := r.raises(open, inYAML); len(edits) > 0 {
		where := "in the resource's configurator"
		if inYAML {
			where = "under the resource in typedref.yaml"
		}
		lines = append(lines, "  Raise the API version, "+where+". The old one stays served, and is converted:")
		lines = append(lines, edits...)
	}
	slices.Sort(names)
	lines = append(lines, "  Accept the breaks, by running this once more with", "    "+AcceptEnv+"="+strings.Join(slices.Compact(names), ","))
	return errors.New(strings.Join(lines, "\n"))
}

func (f Finding) line() string {
	where := strings.TrimSuffix(f.Kind+", "+f.Field, ", ")
	return fmt.Sprintf("%s: %s, so %s (%s)", strings.TrimSuffix(f.Resource+"."+f.Path, "."), f.Change, f.Harm, where)
}

// raises returns the edit for each resource that a new version can help.
func (r Report) raises(open []Finding, inYAML bool) (edits []string) {
	raise, rename, renames := "r.Version = %q", "trconfig.Renamed(r, %q, %q)", func(each []string) string { return strings.Join(each, "; ") }
	if inYAML {
		raise, rename, renames = "version: %s", "%s: %s", func(each []string) string { return "renamed: {" + strings.Join(each, ", ") + "}" }
	}
	for _, name := range slices.Sorted(maps.Keys(r.after)) {
		isBroken, guesses := false, []string{}
		for _, f := range open {
			isBroken = isBroken || f.Resource == name
			if f.Resource == name && f.RenamedTo != "" {
				guesses = append(guesses, fmt.Sprintf(rename, f.Path, f.RenamedTo))
			}
		}
		if !isBroken || name == definition.SettingsName {
			continue
		}
		edits = append(edits, fmt.Sprintf("    for %s: "+raise, name, nextVersion(r.after[name].Versions)))
		if len(guesses) > 0 {
			edits = append(edits, "      and where it is the same field: "+renames(guesses))
		}
	}
	return edits
}

var lastNumber = regexp.MustCompile(`[0-9]*$`)

func nextVersion(taken []string) string {
	digits := lastNumber.FindString(taken[0])
	n, _ := strconv.Atoi(digits) // None is zero.
	for {
		n++
		if next := strings.TrimSuffix(taken[0], digits) + strconv.Itoa(n); !slices.Contains(taken, next) {
			return next
		}
	}
}
