// Package reference makes the Plan: for each reference of a provider, the Go
// type of its field, where its value comes from, and why. The Plan also has
// every other field that is not generated as its schema stands.
//
// A Plan is computed from the configuration alone. It does no I/O, changes
// nothing and stops at no mistake: it holds a Binding for each sound reference
// and Diagnostics for all the rest. Package pipeline carries it out.
package reference

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/pkg/types"
)

// Plan is what generation will do about a provider's references and fields.
type Plan struct {
	bindings    []Binding
	fields      []Field
	retypes     []Retype
	diagnostics Diagnostics
}

// A Retype is a field whose Go type differs from plain upjet's: the field of a
// reference, an integer attribute that one reads, or a settled number.
type Retype struct {
	Resource, Path string
	From, To       types.GoType
	Reason         string
}

// An Option changes how a Plan is made.
type Option struct {
	apply func(*planner)
}

// KeepFloat64 keeps the Go type that upjet gives every field, but for those
// whose reference has the option Int64.
func KeepFloat64() Option {
	return Option{func(p *planner) { p.keepFloat64 = true }}
}

// WarnOnDropped makes warnings of the references that plain upjet accepts and
// that never work there: those on an unknown, computed-only or sensitive
// field, and those whose ExtractParamPath can read nothing.
func WarnOnDropped() Option {
	return Option{func(p *planner) { p.dropped = Warning }}
}

// WithGoTypes tells the Plan which Go types a Reference.Type can name within
// the provider's module: hand-written kinds and older versions too. Without
// it, only configured resources can be named there.
func WithGoTypes(exists func(from *config.Resource, typePath string) bool) Option {
	return Option{func(p *planner) { p.goTypeExists = exists }}
}

// NewPlan plans a provider whose ConfigureResources has been called.
func NewPlan(provider *config.Provider, opts ...Option) *Plan {
	p := newPlanner(provider)
	for _, o := range opts {
		if o.apply != nil {
			o.apply(p)
		}
	}
	p.checkResources()
	for _, name := range p.names {
		p.settle(p.resources[name])
	}
	for _, name := range p.names {
		r := p.resources[name]
		var bound []*draft
		for _, key := range slices.Sorted(maps.Keys(r.References)) {
			if d := p.bind(r, key); d != nil {
				bound = append(bound, d)
			}
		}
		p.drafts = append(p.drafts, p.checkNames(r, bound)...)
		p.checkSize(r)
	}
	p.checkIntegers()
	ofReferences := p.chooseTypes()
	fields, retypes := p.settledFields()
	retypes = append(ofReferences, retypes...)
	p.checkExtractors(retypes)
	plan := &Plan{fields: fields, retypes: retypes, diagnostics: p.diagnostics}
	for _, d := range p.drafts {
		plan.bindings = append(plan.bindings, d.Binding)
	}
	return Merge(plan)
}

// Merge makes one Plan of several, such as those of a provider's two scopes.
// What they have in common is listed once.
func Merge(plans ...*Plan) *Plan {
	out := &Plan{}
	for _, p := range plans {
		out.bindings = append(out.bindings, p.bindings...)
		out.fields = append(out.fields, p.fields...)
		out.retypes = append(out.retypes, p.retypes...)
		out.diagnostics = append(out.diagnostics, p.diagnostics...)
	}
	slices.SortStableFunc(out.bindings, func(a, b Binding) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Path, b.Path))
	})
	out.bindings = slices.CompactFunc(out.bindings, func(a, b Binding) bool { return a.Row() == b.Row() })
	slices.SortStableFunc(out.retypes, func(a, b Retype) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Path, b.Path))
	})
	out.retypes = slices.Compact(out.retypes)
	slices.SortStableFunc(out.fields, func(a, b Field) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Path, b.Path))
	})
	out.fields = slices.Compact(out.fields)
	out.diagnostics = out.diagnostics.Sorted()
	return out
}

// With returns the Plan with more diagnostics.
func (p *Plan) With(more ...Diagnostic) *Plan {
	return Merge(p, &Plan{diagnostics: more})
}

// Bindings returns the sound references, ordered by resource and path.
func (p *Plan) Bindings() []Binding {
	out := slices.Clone(p.bindings)
	for i := range out {
		out[i].Targets, out[i].Options = slices.Clone(out[i].Targets), out[i].Options.Clone()
	}
	return out
}

// Retypes returns the fields whose type differs from plain upjet's.
func (p *Plan) Retypes() []Retype {
	return slices.Clone(p.retypes)
}

// Diagnostics returns every error and warning.
func (p *Plan) Diagnostics() Diagnostics {
	return p.diagnostics.Sorted()
}

// Err returns the errors as Diagnostics, or nil when the Plan can be carried out.
func (p *Plan) Err() error {
	return p.diagnostics.Err()
}

// MarshalJSON writes what `typedref plan --output json` prints.
func (p *Plan) MarshalJSON() ([]byte, error) {
	rows := make([]Row, len(p.bindings))
	for i, b := range p.bindings {
		rows[i] = b.Row()
	}
	return json.Marshal(struct {
		References  []Row       `json:"references"`
		Fields      []Field     `json:"fields,omitempty"`
		Diagnostics Diagnostics `json:"diagnostics"`
	}{rows, p.fields, p.Diagnostics()})
}
