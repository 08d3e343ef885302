package upjetgen

import (
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/examples"
	"github.com/crossplane/upjet/v2/pkg/registry"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/tfvalue"
	"github.com/typedref/typedref/pkg/types"
)

// examples runs upjet's example generator. It can only write to disk, so it
// writes to a scratch folder.
func (g *Generator) examples(out *Output) {
	p := g.Scope.Provider
	resources := map[string]*config.Resource{}
	for name, r := range p.Resources {
		if r.MetaResource != nil && len(r.MetaResource.Examples) > 0 {
			out.attempt(name, func() (err error) {
				resources[r.Name], err = g.forExamples(name)
				return err
			})
		}
	}
	if len(resources) == 0 || out.Diagnostics.Err() != nil {
		return
	}
	out.attempt("", func() error {
		scratch, err := os.MkdirTemp("", "typedref-examples-")
		if err != nil {
			return errors.Wrap(err, "cannot make a folder for the examples")
		}
		defer os.RemoveAll(scratch) //nolint:errcheck // Only scratch is left.

		opts := []examples.GeneratorOption{
			examples.WithCRDScope(g.Scope.CRDScope), examples.WithNamespace(p.ExampleManifestConfiguration.ManagedResourceNamespace),
		}
		if g.Scope.CRDScope == tjtypes.CRDScopeNamespaced {
			opts = append(opts, examples.WithLocalSecretRefs())
		}
		gen := examples.NewGenerator(scratch, g.Scope.Import(g.Scope.Dir(layout.APIs)), p.ShortName, resources, opts...)
		for _, name := range slices.Sorted(maps.Keys(resources)) {
			r := resources[name]
			out.attempt(name, func() error { return gen.Generate(layout.Group(p, r), r.Version, r) })
		}
		if err := gen.StoreExamples(); err != nil {
			return err
		}
		return g.collect(out, os.DirFS(scratch))
	})
}

func (g *Generator) collect(out *Output, scratch fs.FS) error {
	return fs.WalkDir(scratch, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			f := File{Name: g.Scope.Dir(layout.Examples, name), Role: Example}
			f.Content, err = fs.ReadFile(scratch, name)
			out.Files = append(out.Files, f)
		}
		return err
	})
}

// forExamples copies the examples too, since upjet rewrites them in place.
func (g *Generator) forExamples(name string) (*config.Resource, error) {
	r, err := g.prepare(name)
	if err != nil {
		return nil, err
	}
	for _, b := range g.bindings[name] {
		// Upjet would write a selector, which a map lacks, and which has no key.
		if b.Go.Shape == types.Map || b.Targets[0].ConfigMap {
			delete(r.References, b.aliased)
		}
	}
	meta := *r.MetaResource
	meta.Examples = []registry.ResourceExample{meta.Examples[0]}
	example := &meta.Examples[0]
	text, err := example.Paved.MarshalJSON()
	if err != nil {
		return nil, errors.Wrap(err, "cannot copy its example")
	}
	example.Paved, r.MetaResource = fieldpath.Paved{}, &meta
	if err := example.Paved.UnmarshalJSON(text); err != nil {
		return nil, errors.Wrap(err, "cannot copy its example")
	}
	// Upjet would write these as it generates them itself.
	for path, change := range g.changes[name] {
		if change.Form.Whole() || change.Alias != "" {
			for place := range tfvalue.Places(example.Paved.UnstructuredContent(), g.resource(name).TerraformResource, path) {
				delete(place.Object, place.Name)
			}
		}
	}
	return r, nil
}
