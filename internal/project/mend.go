package project

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/naming"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// mend tries other names for what the Plan refuses, until it refuses nothing. Only those in chosen move.
// Asking it keeps the rules for names in one place.
func (p *Project) mend(chosen map[string]naming.Name) (notes []string, plan *reference.Plan) {
	reasons := map[string]string{}
	const rounds = 8 // A new name can clash with another resource's, which then moves.
	for round := range rounds {
		plan = reference.NewPlan(p.Cluster)
		if plan.Err() == nil {
			break
		}
		moved := map[string]bool{}
		for _, d := range plan.Diagnostics() {
			r := p.Cluster.Resources[toMove(d, chosen)]
			why, _, _ := strings.Cut(d.Message, ": ")
			switch {
			case r == nil || d.Severity != reference.Error:
			case d.Path != "":
				notes = append(notes, p.mendField(d, why))
			case !moved[r.Name]:
				moved[r.Name] = true
				reasons[r.Name] = cmp.Or(reasons[r.Name], why)
				rename(r, chosen[r.Name], why, round)
			}
		}
	}

	for n, why := range reasons {
		r := p.Cluster.Resources[n]
		group := "the root group"
		if r.ShortGroup != "" {
			group = "the group " + r.ShortGroup
		}
		notes = append(notes, fmt.Sprintf("%s: named %s in %s, since %s", n, r.Kind, group, why))
	}
	return notes, plan
}

// toMove returns the resource that a diagnostic is about or, if that is to stay, the one that it clashes with.
func toMove(d reference.Diagnostic, chosen map[string]naming.Name) string {
	words := strings.FieldsFunc(d.Message, func(letter rune) bool { return strings.ContainsRune(" ,:", letter) })
	for _, name := range append([]string{d.Resource}, words...) {
		if _, mayMove := chosen[name]; mayMove {
			return name
		}
	}
	return ""
}

// rename makes the least change that has not been tried.
func rename(r *config.Resource, chosen naming.Name, why string, round int) {
	const keptOfAGroup, keptOfAKind = 40, 50
	isGoType := strings.Contains(why, "is also a Go type") // As DashboardList is, but only in the group of Dashboard.
	switch {
	case strings.HasPrefix(why, "its group"):
		r.ShortGroup = cut(cmp.Or(r.ShortGroup, "root"), keptOfAGroup) + "group"
	case r.Kind == chosen.Kind && r.Kind != chosen.LongKind:
		r.Kind = chosen.LongKind
	case isGoType && r.ShortGroup == "":
		r.ShortGroup = strings.ToLower(r.Kind)
	case isGoType && r.ShortGroup == chosen.Group:
		r.ShortGroup = ""
	case r.Kind == chosen.LongKind:
		r.Kind += "Resource"
	default:
		r.Kind = fmt.Sprintf("%sX%08x", cut(chosen.LongKind, keptOfAKind), crc32.ChecksumIEEE(fmt.Append(nil, r.Name, round)))
	}
}

func cut(text string, most int) string {
	return text[:min(len(text), most)]
}

// mendField deals with a name that no struct tag can hold, and with a tuple that
// has a secret inside.
func (p *Project) mendField(d reference.Diagnostic, why string) (note string) {
	done := "omitted"
	edit := func(s *fieldspec.Setting) { *s = fieldspec.Setting{Omit: true} }
	if strings.Contains(d.Message, "set sensitive") {
		done, edit = "made sensitive", func(s *fieldspec.Setting) { s.Sensitive = new(true) }
	}
	fieldspec.Edit(p.Cluster.Resources[d.Resource], d.Path, edit)
	return fmt.Sprintf("%s: %q is %s, since %s", d.Resource, d.Path, done, why)
}
