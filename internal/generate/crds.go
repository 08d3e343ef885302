package generate

import (
	"context"
	"path"
	"slices"
	"strings"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"

	"github.com/typedref/typedref/internal/generate/crdgen"
	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/tree"
)

// startCRDs returns the stage that makes deepcopy functions and CRDs of the
// generated source. Until it is called, the go command looks for the imports.
func startCRDs(ctx context.Context, in input, memo *cache.Cache) func(generated tree.Files) (tree.Files, error) {
	if !in.CRDs {
		return func(tree.Files) (tree.Files, error) { return nil, nil }
	}
	g := crdgen.Start(ctx, crdgen.Config{
		Root: in.Root, Header: []byte(in.header), Imports: outsideImports(in.Standalone, in.isWhole()),
		CompleteModule: in.Standalone, Cache: memo,
	})
	return func(generated tree.Files) (tree.Files, error) {
		in.progress("deepcopy and CRDs", 0, 1)
		var pkgs []crdgen.Package
		for dir, files := range in.inv.packagesWith(generated) {
			pkgs = append(pkgs, crdgen.Package{ImportPath: in.scopes[0].Import(dir), Dir: dir, Files: files})
		}
		slices.SortFunc(pkgs, func(a, b crdgen.Package) int { return strings.Compare(a.Dir, b.Dir) })
		return g.Generate(ctx, pkgs)
	}
}

// outsideImports lists what generated code imports, so that the go command can
// look for it while the code is being made.
func outsideImports(standalone, whole bool) []string {
	imports := []string{
		tjtypes.PackagePathXPCommonAPIs, "k8s.io/apimachinery/pkg/apis/meta/v1", "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
	}
	if !standalone {
		return imports
	}
	imports = append(imports, "dario.cat/mergo", crossplaneFeatures, "sigs.k8s.io/controller-runtime")
	if whole {
		imports = append(imports, "github.com/typedref/typedref/pkg/provider", "github.com/typedref/typedref/pkg/pipeline/snapshot")
	}
	for module, pkgs := range map[string][]string{
		"github.com/typedref/typedref/pkg":                {"resolve", "resolve/persist", "exact"},
		"github.com/crossplane/upjet/v2/pkg":              {"controller", "resource"},
		"github.com/crossplane/crossplane-runtime/v2/pkg": {"ratelimiter", "statemetrics"},
	} {
		for _, pkg := range pkgs {
			imports = append(imports, path.Join(module, pkg))
		}
	}
	slices.Sort(imports)
	return imports
}
