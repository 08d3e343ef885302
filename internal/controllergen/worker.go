package controllergen

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"io"
	"maps"
	"path"
	"slices"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/typedref/typedref/internal/layout"
)

// worker runs controller-tools, which is not safe for concurrent use, on one
// unit after another. Outside packages are checked once and kept.
type worker struct {
	graph     *graph
	header    []byte
	newLoader func() (*toolLoader, error)

	// These are set up for the first unit that is not in the cache.
	loader     *toolLoader
	generators genall.Generators
	collector  *markers.Collector
	checker    *loader.TypeChecker
	version    string
	loaded     map[*node]*packages.Package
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
	var objects, crds genall.Generator = deepcopy.Generator{HeaderFile: layout.Header}, crd.Generator{AllowDangerousTypes: new(true), CRDVersions: []string{"v1"}}
	w.generators = genall.Generators{&objects, &crds}
	w.collector = &markers.Collector{Registry: &markers.Registry{}}
	if err := w.generators.RegisterMarkers(w.collector.Registry); err != nil {
		return err
	}
	w.checker = &loader.TypeChecker{NodeFilters: w.generators.CheckFilters()}
	w.loaded, w.transient = map[*node]*packages.Package{}, map[*node]bool{}
	w.loader, w.version = l, toolsVersion()
	return nil
}

func (w *worker) generate(u unit) result {
	if err := w.setUp(); err != nil {
		return result{problems: []string{err.Error()}}
	}
	defer w.release()

	out := &output{header: w.header, version: w.version, dirs: map[*loader.Package]string{}, files: map[string][]byte{}}
	var roots []*loader.Package
	for _, n := range u {
		root := w.loader.wrap(w.load(n))
		roots, out.dirs[root] = append(roots, root), n.dir
	}
	// Whatever controller-tools made of a half-parsed file would mislead.
	if problems := problemsOf(roots); len(problems) > 0 {
		return result{problems: problems}
	}
	var problems []string
	for _, g := range w.generators {
		ctx := &genall.GenerationContext{Collector: w.collector, Checker: w.checker, Roots: roots, OutputRule: out, InputRule: out}
		if err := generateSafely(*g, ctx); err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", u[0].dir, err))
		}
	}
	return result{files: out.files, problems: append(problems, problemsOf(roots)...)}
}

// generateSafely is needed because controller-tools panics on some bad types.
func generateSafely(g genall.Generator, ctx *genall.GenerationContext) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("controller-tools cannot handle a type of this API group: %v", r)
		}
	}()
	return g.Generate(ctx)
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
	return &packages.Package{ID: importPath, PkgPath: importPath, Name: name, TypesSizes: w.loader.sizes, Imports: map[string]*packages.Package{}}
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

// output stands in for the disk.
type output struct {
	header  []byte
	version string
	dirs    map[*loader.Package]string
	files   map[string][]byte
}

func (o *output) OpenForRead(string) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(o.header)), nil
}

// Open gets no package for a CRD.
func (o *output) Open(p *loader.Package, name string) (io.WriteCloser, error) {
	return &file{close: func(content []byte) {
		if p == nil {
			o.files[path.Join(layout.CRDs, name)] = withVersion(content, o.version)
		} else {
			o.files[path.Join(o.dirs[p], name)] = content
		}
	}}, nil
}

type file struct {
	bytes.Buffer
	close func(content []byte)
}

func (f *file) Close() error {
	f.close(f.Bytes())
	return nil
}
