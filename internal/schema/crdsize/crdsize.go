// Package crdsize estimates a CRD's size from the schema, before anything is
// generated, and chooses the blocks to fold when that is too much.
package crdsize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	tjtypes "github.com/crossplane/upjet/v2/pkg/types"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// The limits leave a tenth for the estimate's error. etcd stores 1.5 MiB by
// default, and an API server reads 3 MiB of a request.
const (
	storedLimit   = 1400 << 10
	manifestLimit = 2 * storedLimit
)

// The bytes of JSON that controller-tools writes for each part. A test compares
// their sum with real CRDs.
const (
	frameBytes       = 7500
	valueBytes       = 21
	collectionBytes  = 25
	blockBytes       = 16
	descriptionBytes = 17
	referenceBytes   = 2900
	secretBytes      = 400
	ruleBytes        = 300
)

// An Estimate is in bytes.
type Estimate struct {
	// Stored is the CRD as JSON, and Manifest as YAML, where depth costs much more.
	Stored, Manifest int
	// Fold has the paths whose folding brings a CRD that is TooLarge to half the
	// limit, which leaves room to grow. It is empty if no folding makes it fit.
	Fold []string
}

// TooLarge reports whether a cluster with the usual limits may refuse the CRD.
func (e Estimate) TooLarge() bool {
	return e.Stored > storedLimit || e.Manifest > manifestLimit
}

// A part is a field, with all that is below it.
type part struct {
	path  string
	bytes int
	// indents is what YAML adds.
	indents int
	// pinned is set when it holds a secret or a reference, which JSON cannot.
	pinned   bool
	children []*part
}

// Of estimates the CRD of a resource. Older versions count as much as this one.
func Of(r *config.Resource, changes fieldspec.Changes) Estimate {
	m := measurer{r: r, changes: changes, references: map[string]bool{}, docs: map[string]int{}}
	for path := range r.References {
		m.references[tfschema.Normalize(path)] = true
	}
	if r.MetaResource != nil {
		for path, text := range r.MetaResource.ArgumentDocs {
			name := path[strings.LastIndex(path, ".")+1:]
			m.docs[name] = max(m.docs[name], len(text))
		}
	}
	root, _ := tfschema.Fold(tfschema.Root(r.TerraformResource), tfschema.Generated, m.measure) // The Plan reports one that is too deep.
	versions := 1 + len(r.PreviousVersions)
	estimate := func(bytes, indents int) Estimate {
		return Estimate{Stored: (frameBytes + bytes) * versions, Manifest: (frameBytes + bytes + indents) * versions}
	}
	e := estimate(root.bytes, root.indents)
	if !e.TooLarge() {
		return e
	}
	load := max(float64(e.Stored)/storedLimit, float64(e.Manifest)/manifestLimit)
	for _, p := range choose(root.children, int(float64(root.bytes)*(1-0.5/load))) {
		e.Fold, root.bytes, root.indents = append(e.Fold, p.path), root.bytes-p.bytes, root.indents-p.indents
	}
	slices.Sort(e.Fold)
	if estimate(root.bytes, root.indents).TooLarge() {
		e.Fold = nil
	}
	return e
}

type measurer struct {
	r          *config.Resource
	changes    fieldspec.Changes
	references map[string]bool
	// docs has the length of the registry's text, by a field's own name.
	docs map[string]int
}

func (m measurer) measure(n tfschema.Node, children []tfschema.Child[*part]) *part {
	p, s := &part{path: n.Path}, n.Schema
	change, changed := m.changes[n.Path]
	if s == nil || change.Form == fieldspec.Omitted {
		return p
	}
	own, text := valueBytes, 0
	if !n.IsElement {
		own += len(n.Name)
		text = len(s.Description) + m.docs[n.Name]
		if text > 0 {
			own += descriptionBytes + text
		}
	}
	copies := 3 // In forProvider, initProvider and atProvider.
	if tjtypes.IsObservation(s) {
		copies = 1
	}
	switch {
	case n.Path == "":
	case !n.IsElement && (change.Sensitive || (!changed && s.Sensitive)):
		p.bytes, p.pinned = (copies-1)*(own+secretBytes), true
		return p
	case change.Form.Whole():
		p.bytes = copies * (own + collectionBytes)
		return p
	case !n.IsElement && m.references[n.Path]:
		p.bytes, p.pinned = 2*referenceBytes, true
	case s.Required && n.Path == n.Name:
		p.bytes = ruleBytes
	}
	switch {
	case tfschema.Block(s) != nil && tfschema.IsCollection(s.Type):
		own += collectionBytes + blockBytes
	case tfschema.Block(s) != nil:
		own += blockBytes
	}
	p.bytes += copies * own
	// Each block around a line adds up to six spaces, and text is wrapped at 80 columns.
	indent := 16 + 6*strings.Count(n.Path, ".")
	lines := 2 + text/max(80-indent, 8)
	if tfschema.Block(s) != nil {
		lines += 3
	}
	p.indents = copies * lines * indent
	for _, c := range children {
		p.bytes, p.indents, p.pinned = p.bytes+c.Value.bytes, p.indents+c.Value.indents, p.pinned || c.Value.pinned
		p.children = append(p.children, c.Value)
	}
	return p
}

// choose returns the parts to fold to save some bytes: as few as will do, and
// each as deep as will do.
func choose(parts []*part, excess int) (chosen []*part) {
	const smallest = 16 << 10 // Folding less is not worth the loss of its types.
	var open []*part
	for queue := slices.Clone(parts); len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; p.pinned {
			queue = append(queue, p.children...)
		} else if p.bytes >= smallest && len(p.children) > 0 {
			open = append(open, p)
		}
	}
	bySize := func(a, b *part) int { return cmp.Compare(b.bytes, a.bytes) }
	slices.SortStableFunc(open, bySize)
	for _, p := range open {
		if excess <= 0 {
			break
		}
		for {
			inner := slices.MinFunc(p.children, bySize)
			if inner.bytes < excess || len(inner.children) == 0 {
				break
			}
			p = inner
		}
		chosen, excess = append(chosen, p), excess-p.bytes
	}
	return chosen
}
