package generate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/generate/emit"
	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/generate/wire"
	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types/reference"
)

// A methodsPart is the methodsets, the resolvers and the terraformed files.
type methodsPart struct {
	part
	// kinds is keyed by folder, and then by name.
	kinds map[string]map[string]emit.Kind
	// differing has the kinds whose generated conversion does more than copy.
	differing map[kindAt]bool
}

// An apiPackage is a folder below apis/, before it has methods.
type apiPackage struct {
	dir string
	// files has those that stay and those that are finished, by base name.
	files       tree.Files
	terraformed []upjetgen.File
	conversions []emit.Conversion
}

// A packagePart is what one apiPackage gains.
type packagePart struct {
	part
	kinds     map[string]emit.Kind
	differing []string
}

func renderMethods(
	ctx context.Context, in input, formats gofile.Memory, plans []*reference.Plan, types typesPart,
) (methodsPart, error) {
	conversions, wrong := in.conversions(plans)
	if len(wrong) > 0 {
		return methodsPart{part: part{diagnostics: wrong}}, nil
	}
	terraformed := map[string][]upjetgen.File{}
	for _, f := range types.terraformed {
		terraformed[path.Dir(f.Name)] = append(terraformed[path.Dir(f.Name)], f)
	}
	var dirs []string
	var steps []func() packagePart
	for dir, files := range in.inv.packagesWith(types.files) {
		dirs = append(dirs, dir)
		steps = append(steps, func() packagePart {
			return apiPackage{dir, files, terraformed[dir], conversions[dir]}.render(in, formats.Formatter("methods", dir))
		})
	}
	results, err := inParallel(ctx, in, "methods and resolvers", steps)
	parts, kinds := make([]part, len(results)), map[string]map[string]emit.Kind{}
	differing := map[kindAt]bool{}
	for i, r := range results {
		parts[i], kinds[dirs[i]] = r.part, r.kinds
		for _, kind := range r.differing {
			differing[kindAt{dirs[i], kind}] = true
		}
	}
	return methodsPart{join(parts...), kinds, differing}, err
}

func (p apiPackage) render(in input, formatter gofile.Formatter) packagePart {
	defer formatter.Close()
	methods, err := p.emit(in)
	if err != nil {
		return packagePart{part: failed("", err)}
	}
	var parts []part
	for name, src := range methods.Files {
		parts = append(parts, formatted(formatter, "", name, src, gofile.Edit{}))
	}
	for _, f := range p.terraformed {
		kind := methods.Kinds[f.Kind]
		edit := in.edits.Terraformed(wire.References{Any: len(kind.Resolved) > 0, Appends: kind.Appends, Tracked: kind.Tracked})
		parts = append(parts, formatted(formatter, f.Resource, f.Name, wire.WithCarriages(f.Content, f.Kind, f.Carried), edit))
	}
	return packagePart{join(parts...), methods.Kinds, methods.Differing}
}

func (p apiPackage) emit(in input) (emit.Output, error) {
	// An author's template may declare methods that emit must then leave out.
	all := maps.Clone(p.files)
	for _, f := range p.terraformed {
		all[path.Base(f.Name)] = f.Content
	}
	source, err := apisrc.Parse(p.dir, all)
	if err != nil {
		for _, f := range p.terraformed {
			if _, syntax := gofile.Parse(f.Name, f.Content); syntax != nil {
				return emit.Output{}, syntax // It shows the lines, which are not on disk.
			}
		}
		return emit.Output{}, err
	}
	return emit.Package(emit.Input{
		Source: source, ImportPath: in.scopes[0].Import(p.dir), Header: in.header, Locate: in.inv.locate,
		Follow: in.Follow, OrderDeletion: in.OrderDeletion, Conversions: p.conversions,
	})
}

// checkResolved makes sure that no reference was lost between the Plan, which
// comes from the configuration, and the resolvers, which come from the source.
func checkResolved(scopes []layout.Scope, plans []*reference.Plan, methods methodsPart) (lost reference.Diagnostics) {
	for i, s := range scopes {
		changes := map[string]fieldspec.Changes{}
		for _, b := range plans[i].Bindings() {
			if changes[b.Resource] == nil {
				changes[b.Resource] = plans[i].Changes(b.Resource)
			}
			res, want := s.Provider.Resources[b.Resource], strings.Join(upjetgen.GoNames(changes[b.Resource].Aliased(b.Path)), ".")
			if _, ok := slices.BinarySearch(methods.kinds[s.APIDir(res, res.Version)][res.Kind].Resolved, want); !ok {
				lost = append(lost, reference.Diagnostic{
					Severity: reference.Error, Resource: b.Resource, Path: b.Path,
					Message: fmt.Sprintf("upjet generated no reference field Spec.ForProvider.%s: "+
						"check the resource's OverrideFieldNames, or remove the reference", want),
				})
			}
		}
	}
	return lost
}
