package crdgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/repo/cache"
)

// digest hashes a unit and all that it imports, and on the way finds the
// imports that are missing or circular.
func (g *graph) digest(u unit) (key cache.Key, problems []string) {
	d, h := digester{graph: g, faulty: map[*node]bool{}}, cache.NewHash()
	for _, n := range u {
		of, _ := d.visit(n, n.dir)
		h.Bytes(of[:])
	}
	return h.Key(), d.problems
}

// A digester walks the imports of one unit. Units share most of theirs, so the graph remembers those that are sound.
type digester struct {
	*graph

	stack    []string
	faulty   map[*node]bool
	problems []string
}

// visit takes the position of the import that led to the package.
func (d *digester) visit(n *node, at string) (key cache.Key, isSound bool) {
	if known, ok := d.sound.Load(n); ok {
		return known.(cache.Key), true
	}
	if i := slices.Index(d.stack, n.importPath); i >= 0 {
		d.report("%s: import cycle: %s -> %s", at, strings.Join(d.stack[i:], " -> "), n.importPath)
		return key, false
	}
	if d.faulty[n] {
		return key, false
	}

	key, isSound = d.hash(n, at)
	if isSound {
		d.sound.Store(n, key)
	} else {
		d.faulty[n] = true
	}
	return key, isSound
}

func (d *digester) hash(n *node, at string) (key cache.Key, isSound bool) {
	if n.missing != "" {
		d.report("%s: cannot import %s (%s): correct the import, or run: go get %[2]s", at, n.importPath, n.missing)
		return key, false
	}
	c := n.contents()
	if c.err != nil {
		d.report("%s: %v", at, c.err)
	}

	h, isSound := cache.NewHash(c.digest).Strings(n.importPath), c.err == nil
	d.stack = append(d.stack, n.importPath)
	for _, spelt := range slices.Sorted(maps.Keys(n.imports)) {
		if n.inMemory() {
			at = n.importedAt[spelt]
		}
		if imported := d.nodes[n.imports[spelt]]; imported != nil {
			of, ok := d.visit(imported, at)
			h.Bytes(of[:])
			isSound = isSound && ok
		}
	}
	d.stack = d.stack[:len(d.stack)-1]
	return h.Key(), isSound
}

func (d *digester) report(format string, args ...any) {
	d.problems = append(d.problems, fmt.Sprintf(format, args...))
}
