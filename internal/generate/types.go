package generate

import (
	"context"

	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/generate/wire"
	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/types/reference"
)

const crossplaneFeatures = "github.com/crossplane/crossplane-runtime/v2/pkg/feature"

// A typesPart is the files that upjet would write. The terraformed ones are not
// finished, since their edits depend on the resolvers.
type typesPart struct {
	part
	terraformed []upjetgen.File
}

func renderTypes(ctx context.Context, in input, formats gofile.Memory, plans []*reference.Plan) (typesPart, error) {
	var steps []func() typesPart
	whole := in.whole()
	for i, s := range in.scopes {
		c := upjetgen.Config{
			Scope: s, Plan: plans[i], Header: in.header, AtomicSets: in.hooks.Has(wire.AtomicSets),
			TypedValues: in.hooks.Has(wire.TypedValues), RequireReferences: in.RequireReferences, Whole: whole, Direct: in.direct,
			ManifestReferences: in.ManifestReferences,
			Kept:               in.inv.kept, Declared: in.inv.declared, HasHandWritten: in.disk.HasHandWritten,
			FrozenVersions: in.inv.frozenVersions,
		}
		if in.Standalone {
			c.FeaturesPackage = crossplaneFeatures
		}
		g, err := upjetgen.New(c)
		if err != nil {
			return typesPart{}, err
		}
		steps = append(steps, func() typesPart {
			return finishTypes(g.Shared(i == 0), in.edits, formats.Formatter("shared", s.Subdir))
		})
		if whole != nil && i == 0 {
			steps = append(steps, func() typesPart { return finishTypes(g.Main(in.scopes), in.edits, formats.Formatter("main")) })
		}
		for _, group := range g.Groups() {
			steps = append(steps, func() typesPart {
				return finishTypes(g.Group(group), in.edits, formats.Formatter("types", s.Subdir, group))
			})
		}
	}
	results, err := inParallel(ctx, in, "types and controllers", steps)
	var parts []part
	var terraformed []upjetgen.File
	for _, r := range results {
		parts, terraformed = append(parts, r.part), append(terraformed, r.terraformed...)
	}
	return typesPart{join(parts...), terraformed}, err
}

func finishTypes(out upjetgen.Output, edits wire.Edits, formatter gofile.Formatter) typesPart {
	defer formatter.Close()
	parts := []part{{diagnostics: out.Diagnostics}}
	var terraformed []upjetgen.File
	// A broken header breaks every file, and one error a resource is enough.
	broken := map[string]bool{}
	for _, f := range out.Files {
		switch {
		case broken[f.Resource]:
		case f.Role == upjetgen.Terraformed:
			terraformed = append(terraformed, f)
		default:
			p := finishFile(f, edits, formatter)
			parts, broken[f.Resource] = append(parts, p), p.files == nil
		}
	}
	return typesPart{join(parts...), terraformed}
}

func finishFile(f upjetgen.File, edits wire.Edits, formatter gofile.Formatter) part {
	switch f.Role {
	case upjetgen.Example:
		return part{files: tree.Files{f.Name: f.Content}}
	case upjetgen.DirectSetup:
		src, err := wire.Setup(f.Name, f.Content, upjetgen.PluginSchema)
		if err != nil {
			return failed(f.Resource, err)
		}
		return formatted(formatter, f.Resource, f.Name, src, gofile.Edit{})
	case upjetgen.Controller:
		kind := wire.Kind{Converts: f.Converts, Secrets: f.Secrets, ConfigMaps: f.ConfigMaps || f.Declares, Declares: f.Declares}
		for _, carriage := range f.Carried {
			_, secretRef := carriage.Split()
			kind.NeedsConnector = kind.NeedsConnector || secretRef != ""
		}
		return formatted(formatter, f.Resource, f.Name, f.Content, edits.Controller(kind))
	default:
		p := formatted(formatter, f.Resource, f.Name, f.Content, gofile.Edit{})
		if p.files != nil && f.Formatted != "" {
			p.files[f.Name] = gofile.Splice(p.files[f.Name], f.Formatted)
		}
		return p
	}
}
