package emit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/internal/text/spell"
)

// A Conversion is what a kind's is generated from, beside its current source.
type Conversion struct {
	Resource, Kind string
	// Older has each other version's package.
	Older []*apisrc.Package
	// Renamed has today's Terraform path of a field, by the one that it had.
	Renamed map[string]string
	// IsSensitive takes today's path.
	IsSensitive func(path string) bool
}

type conversionsData struct {
	Header, Package, Method string
	// Kinds has the pairs by kind and older version.
	Kinds map[string]map[string][]fieldspec.Pair
}

func conversions(in Input, out *Output) error {
	if len(in.Conversions) == 0 {
		return nil
	}
	data := conversionsData{
		Header: in.Header, Package: in.Source.Name, Method: fieldspec.ConversionsMethod, Kinds: map[string]map[string][]fieldspec.Pair{},
	}
	for _, c := range in.Conversions {
		p := pairing{Conversion: c, unused: maps.Clone(c.Renamed)}
		data.Kinds[c.Kind] = map[string][]fieldspec.Pair{}
		for _, older := range c.Older {
			pairs := p.pairs(older.Shape(c.Kind), in.Source.Shape(c.Kind), paths{}, paths{})
			if slices.Contains(pairs, fieldspec.Pair{"spec.managementPolicy", fieldspec.PairString, "", ""}) {
				return errors.Errorf("%s: %s has spec.managementPolicy, and its objects would become fully managed in a version without: "+
					"pass pipeline.KeepManagementPolicy() to the pipeline", c.Resource, older.Version)
			}
			data.Kinds[c.Kind][older.Version] = pairs
			if len(pairs) > 0 {
				out.Differing = append(out.Differing, c.Kind)
			}
		}
		if unused := slices.Sorted(maps.Keys(p.unused)); len(unused) > 0 {
			return errors.Errorf("%s: %s cannot have been renamed to %s: an older API version must have the first and lack the second, "+
				"and the current one must have the second in the same block; correct the rename, or remove it",
				c.Resource, unused[0], c.Renamed[unused[0]])
		}
	}
	return render(in, out.Files, layout.ConversionsFile, "conversions.go.tmpl", data)
}

// paths are a block's in a manifest, and in Terraform.
type paths struct {
	json, terraform string
}

func (p paths) of(m apisrc.Member) paths {
	below := func(parent, name string) string { return strings.Trim(parent+"."+name, ".") }
	return paths{json: below(p.json, m.JSON), terraform: below(p.terraform, m.Terraform)}
}

type pairing struct {
	Conversion
	unused map[string]string
}

// find compares folded names, since that of a SecretRef is all that its field has.
func find(among []apisrc.Member, like apisrc.Member) int {
	return slices.IndexFunc(among, func(m apisrc.Member) bool {
		return spell.Fold(cmp.Or(m.Terraform, m.JSON)) == spell.Fold(cmp.Or(like.Terraform, like.JSON)) && m.Helps == like.Helps
	})
}

// renamed returns an older member as it would be named today.
func (p pairing) renamed(m apisrc.Member, older, current []apisrc.Member, was, is paths) apisrc.Member {
	for from, to := range p.Renamed {
		today := apisrc.Member{Terraform: tfschema.At(to).Name}
		if spell.Fold(from) == spell.Fold(was.of(m).terraform) && tfschema.At(to).Parent() == is.terraform &&
			find(older, today) < 0 && find(current, today) >= 0 {
			delete(p.unused, from)
			m.Terraform = today.Terraform
			break
		}
	}
	return m
}

// pairs returns those of two blocks' members, each before the ones below it.
func (p pairing) pairs(older, current []apisrc.Member, was, is paths) (all []fieldspec.Pair) {
	paired := make([]bool, len(current))
	for _, m := range older {
		today := p.renamed(m, older, current, was, is)
		i := find(current, today)
		if i < 0 {
			all = append(all, p.gone(m, was.of(m), is.of(today)))
			continue
		}
		paired[i] = true

		now := current[i]
		below := p.pairs(m.Members, now.Members, was.of(m), is.of(now))
		if len(below) > 0 || m.JSON != now.JSON || m.Type != now.Type {
			all = append(append(all, fieldspec.Pair{was.of(m).json, m.Type, is.of(now).json, now.Type}), below...)
		}
	}
	for i, now := range current {
		if !paired[i] {
			all = append(all, fieldspec.Pair{"", "", is.of(now).json, now.Type})
		}
	}
	return append(all, declaredPaths(older, current, is, all)...)
}

func (p pairing) gone(m apisrc.Member, was, is paths) fieldspec.Pair {
	if strings.HasPrefix(was.json, "status.") && p.IsSensitive(is.terraform) {
		return fieldspec.Pair{was.json, m.Type, "", fieldspec.PairSensitive}
	}
	return fieldspec.Pair{was.json, m.Type, "", ""}
}

// declaredPaths has spec.references follow the fields that they fill.
func declaredPaths(older, current []apisrc.Member, is paths, others []fieldspec.Pair) []fieldspec.Pair {
	const list, field = "spec.references", "spec.references.field"
	references := apisrc.Member{JSON: "references"}
	if is.json != "spec" || len(others) == 0 || find(older, references) < 0 || find(current, references) < 0 {
		return nil
	}
	const blocks = "list(" + fieldspec.PairObject + ")"
	return []fieldspec.Pair{{list, blocks, list, blocks}, {field, fieldspec.PairPath, field, fieldspec.PairPath}}
}
