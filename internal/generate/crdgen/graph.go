package crdgen

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/typedref/typedref/internal/repo/cache"
	"github.com/typedref/typedref/internal/repo/gomod"
)

// node is a package, in memory or on disk.
type node struct {
	importPath, name string
	// imports maps paths as the source spells them to the nodes' paths.
	imports map[string]string
	// contents reads the package, once.
	contents func() contents

	// These are set for a package in memory. Files are named by their slash
	// paths below the root, and importedAt holds positions.
	dir        string
	files      map[string][]byte
	importedAt map[string]string
	// mentioned are the imports of inert files. Nothing is loaded for them, but
	// deepcopy spells an import without an alias if the package has it.
	mentioned map[string]bool

	// missing says why a package on disk cannot be used.
	missing string
}

// contents describe the files of a package that matter.
type contents struct {
	digest cache.Key
	// paths are set for a package on disk.
	paths []string
	err   error
}

func (n *node) inMemory() bool { return n.files != nil }

// graph holds every package by import path. Memory hides the disk.
type graph struct {
	nodes map[string]*node
	// sound has the digest of each package that, with all that it imports, has no problem.
	sound sync.Map
}

func newGraph(ctx context.Context, mod *gomod.Module, pkgs []Package) (*graph, error) {
	g := &graph{nodes: map[string]*node{}}
	var problems []string
	for _, p := range pkgs {
		n, errs := memoryNode(p)
		g.nodes[p.ImportPath] = n
		problems = append(problems, errs...)
	}
	if len(problems) > 0 {
		return nil, report(problems)
	}
	g.add(mod.Packages)
	more, err := mod.List(ctx, g.unknownImports())
	g.add(more)
	g.read()
	return g, err
}

// read loads the contents of all that the packages in memory import, on every
// core. Units share most of that, and would queue for one package at a time.
func (g *graph) read() {
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	seen := map[*node]bool{nil: true}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		readers.Go(func() error { return n.contents().err })
		for _, importPath := range n.imports {
			visit(g.nodes[importPath])
		}
	}
	for _, n := range g.nodes {
		if n.inMemory() {
			visit(n)
		}
	}
	_ = readers.Wait() // digest reports errors, with their positions.
}

func (g *graph) add(pkgs map[string]*gomod.Package) {
	for importPath, p := range pkgs {
		if g.nodes[importPath] == nil {
			g.nodes[importPath] = diskNode(p)
		}
	}
}

func (g *graph) unknownImports() []string {
	unknown := map[string]bool{}
	for _, n := range g.nodes {
		for importPath := range n.importedAt {
			if g.nodes[importPath] == nil && importPath != "C" {
				unknown[importPath] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unknown))
}

func memoryNode(p Package) (n *node, problems []string) {
	n = &node{
		importPath: p.ImportPath, name: path.Base(p.ImportPath), dir: p.Dir,
		imports: map[string]string{}, files: map[string][]byte{}, importedAt: map[string]string{}, mentioned: map[string]bool{},
	}
	n.contents = sync.OnceValue(func() contents {
		return contents{digest: cache.NewHash().Strings(n.name, n.dir).Strings(slices.Sorted(maps.Keys(n.mentioned))...).Files(n.files).Key()}
	})
	fset := token.NewFileSet()
	for _, base := range slices.Sorted(maps.Keys(p.Files)) {
		name, src := path.Join(p.Dir, base), p.Files[base]
		if !built(base, src) {
			continue
		}
		f, err := parser.ParseFile(fset, name, src, parser.ImportsOnly|parser.SkipObjectResolution)
		if err != nil {
			problems = append(problems, err.Error())
			continue
		}
		if inert(src) {
			for _, spec := range f.Imports {
				n.mentioned[pathOf(spec)] = true
			}
			continue
		}
		if len(n.files) > 0 && f.Name.Name != n.name {
			problems = append(problems,
				fmt.Sprintf("%s: package %s shares its folder with package %s: rename one", fset.Position(f.Name.Pos()), f.Name.Name, n.name))
			continue
		}
		n.name, n.files[name] = f.Name.Name, src
		for _, spec := range f.Imports {
			if importPath := pathOf(spec); n.imports[importPath] == "" {
				n.imports[importPath], n.importedAt[importPath] = importPath, fset.Position(spec.Pos()).String()
			}
		}
	}
	return n, problems
}

func pathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value) // The parser checked it.
	return importPath
}

func diskNode(p *gomod.Package) *node {
	n := &node{importPath: p.ImportPath, name: p.Name, imports: map[string]string{}}
	if p.Error != nil {
		n.missing = p.Error.Err
	}
	if p.ImportPath == "runtime" {
		// It is half of the source to check, and has no type that an API could hold.
		p = &gomod.Package{}
	}
	for _, importPath := range p.Imports {
		n.imports[importPath] = importPath
	}
	maps.Copy(n.imports, p.ImportMap)
	n.contents = sync.OnceValue(func() contents {
		// Hashing the source is quick, and is right for every kind of module:
		// replaced, vendored, in a workspace, or the provider's own.
		var c contents
		h := cache.NewHash()
		for _, base := range slices.Concat(p.GoFiles, p.CgoFiles) {
			name := filepath.Join(p.Dir, base)
			src, err := os.ReadFile(name)
			if err != nil {
				return contents{err: err}
			}
			if !inert(src) && built(base, src) {
				c.paths = append(c.paths, name)
				h.Strings(base).Bytes(src)
			}
		}
		c.digest = h.Key()
		return c
	})
	return n
}

// unit is the packages of one API group, in the order of their paths.
type unit []*node

func (g *graph) units() []unit {
	byGroup := map[string]unit{}
	for _, importPath := range slices.Sorted(maps.Keys(g.nodes)) {
		if n := g.nodes[importPath]; len(n.files) > 0 {
			group := n.group()
			byGroup[group] = append(byGroup[group], n)
		}
	}
	units := make([]unit, 0, len(byGroup))
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		units = append(units, byGroup[group])
	}
	return units
}

func (n *node) group() string {
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		if group, ok := groupName(n.files[name]); ok {
			return group
		}
	}
	return ""
}

func (u unit) size() int {
	size := 0
	for _, n := range u {
		for _, src := range n.files {
			size += len(src)
		}
	}
	return size
}
