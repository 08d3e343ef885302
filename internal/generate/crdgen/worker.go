package crdgen

import (
	"cmp"
	"go/ast"
	"go/parser"
	"maps"
	"path"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/typedref/typedref/internal/repo/layout"
)

// worker runs controller-tools, which is not safe for concurrent use, on one
// unit after another. Outside packages are checked once and kept.
type worker struct {
	graph     *graph
	header    []byte
	newLoader func() (*toolLoader, error)

	// These are set up for the first unit that is not in the cache.
	loader    *toolLoader
	collector *markers.Collector
	// copyMarkers spares deepcopy the parsing of every field's markers.
	copyMarkers *markers.Registry
	checker     *loader.TypeChecker
	version     string
	loaded      map[*node]*packages.Package
	// transient are the packages in memory, and whatever imports them.
	transient map[*node]bool
}

func (w *worker) setUp() error {
	if w.loader != nil {
		return nil
	}
	l, err := w.newLoader()
	if err != nil {
		return err
	}
	w.collector, w.copyMarkers = &markers.Collector{Registry: &markers.Registry{}}, &markers.Registry{}
	if err := cmp.Or(crd.Generator{}.RegisterMarkers(w.collector.Registry), deepcopy.Generator{}.RegisterMarkers(w.copyMarkers)); err != nil {
		return err
	}
	w.checker = &loader.TypeChecker{NodeFilters: []loader.NodeFilter{deepcopy.Generator{}.CheckFilter(), crd.Generator{}.CheckFilter()}}
	w.loaded, w.transient = map[*node]*packages.Package{}, map[*node]bool{}
	w.loader, w.version = l, toolsVersion()
	return nil
}

func (w *worker) generate(u unit) result {
	if err := w.setUp(); err != nil {
		return result{problems: []string{err.Error()}}
	}
	defer w.release()

	roots := make([]*loader.Package, len(u))
	for i, n := range u {
		roots[i] = w.loader.wrap(w.load(n))
	}
	// Whatever controller-tools made of a half-parsed file would mislead.
	if problems := problemsOf(roots); len(problems) > 0 {
		return result{problems: problems}
	}
	for _, root := range roots {
		w.check(root)
	}

	// After one edit a single unit is all there is to do, so its two generators
	// run side by side. Deepcopy writes only to its roots, and gets twins of them.
	twins := make([]*loader.Package, len(u))
	for i, root := range roots {
		twin := *root.Package
		twin.Errors = nil
		twins[i] = w.loader.wrap(&twin)
		defer func() { twin = packages.Package{} }()
	}
	objects, crds := w.newOutput(u, twins), w.newOutput(u, roots)
	var wg sync.WaitGroup
	wg.Go(func() {
		// The twins have their types, so this checker has nothing to follow.
		idle := &loader.TypeChecker{NodeFilters: []loader.NodeFilter{func(ast.Node) bool { return false }}}
		objects.run(deepcopy.Generator{HeaderFile: layout.Header}.Generate, &markers.Collector{Registry: w.copyMarkers}, idle)
	})
	crds.run(crds.crds, w.collector, w.checker)
	wg.Wait()

	maps.Copy(crds.files, objects.files)
	return result{files: crds.files, problems: slices.Concat(crds.problems, objects.problems, problemsOf(slices.Concat(roots, twins)))}
}

// problemsOf leaves out type errors, as controller-gen does: packages are only
// partly checked. A bad type that is used is reported in another way.
func problemsOf(roots []*loader.Package) (problems []string) {
	raw := make([]*packages.Package, len(roots))
	for i, root := range roots {
		raw[i] = root.Package
	}
	packages.Visit(raw, nil, func(p *packages.Package) {
		for _, err := range p.Errors {
			if err.Kind != packages.TypeError {
				problems = append(problems, err.Error())
			}
		}
	})
	return problems
}

// load builds a package and its imports. Those on disk are parsed only when
// controller-tools asks. The graph has no cycle: digest has seen to that.
func (w *worker) load(n *node) *packages.Package {
	if p := w.loaded[n]; p != nil {
		return p
	}
	p := w.placeholder(n.importPath)
	p.CompiledGoFiles = n.contents().paths
	w.loaded[n] = p
	for importPath := range n.mentioned {
		p.Imports[importPath] = w.placeholder(importPath)
	}
	for spelt, importPath := range n.imports {
		imported := w.graph.nodes[importPath]
		if imported == nil { // "C"
			p.Imports[spelt] = w.placeholder(importPath)
			continue
		}
		p.Imports[spelt] = w.load(imported)
		if w.transient[imported] {
			w.transient[n] = true
		}
	}
	if n.inMemory() {
		w.transient[n] = true
		w.parse(n, p)
	}
	return p
}

func (w *worker) placeholder(importPath string) *packages.Package {
	name := path.Base(importPath)
	if n := w.graph.nodes[importPath]; n != nil {
		name = n.name
	}
	return &packages.Package{
		ID: importPath, PkgPath: importPath, Name: name, TypesSizes: w.loader.sizes, Imports: map[string]*packages.Package{},
	}
}

func (w *worker) parse(n *node, p *packages.Package) {
	p.Syntax = []*ast.File{}
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		f, err := parser.ParseFile(w.loader.fset, name, n.files[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			w.loader.wrap(p).AddError(err)
			continue
		}
		p.Syntax = append(p.Syntax, f)
	}
}

// release frees a unit. The loader, checker and collector hold on to every
// package for good, so the packages themselves are emptied.
func (w *worker) release() {
	for n := range w.transient {
		p := w.loaded[n]
		if p.Syntax != nil {
			nodeMarkers, _ := w.collector.MarkersInPackage(w.loader.wrap(p))
			clear(nodeMarkers)
		}
		*p = packages.Package{}
		delete(w.loaded, n)
	}
	clear(w.transient)
}
