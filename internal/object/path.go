package object

import (
	"slices"
	"strconv"
	"strings"
)

type stepKind uint8

const (
	fieldStep stepKind = iota
	keyStep
	indexStep
	everyStep
)

// A Step is one move into an object.
type Step struct {
	name  string
	index int
	kind  stepKind
}

// Field is the step to a struct's field, or to any member of a JSON object.
func Field(name string) Step {
	return Step{kind: fieldStep, name: name}
}

// Key is the step to a map's element. It differs from a Field only in how it is spelt.
func Key(key string) Step {
	return Step{kind: keyStep, name: key}
}

// Index is the step to a list's element.
func Index(i int) Step {
	return Step{kind: indexStep, index: i}
}

// Every stands for any index.
func Every() Step {
	return Step{kind: everyStep}
}

// Name is that of a Field or a Key, and otherwise empty.
func (s Step) Name() string {
	return s.name
}

// Index is that of an Index, and otherwise 0.
func (s Step) Index() int {
	return s.index
}

// InList reports whether the step is an Index or Every.
func (s Step) InList() bool {
	return s.kind == indexStep || s.kind == everyStep
}

// IsEvery reports whether the step is Every.
func (s Step) IsEvery() bool {
	return s.kind == everyStep
}

// KeyOf returns a step as the key of a map. A path's text does not tell an index from a key that is a number.
func KeyOf(s Step) string {
	switch s.kind {
	case everyStep:
		return "*"
	case indexStep:
		return strconv.Itoa(s.index)
	default:
		return s.name
	}
}

func (s Step) leadsAs(other Step) bool {
	return s.InList() == other.InList() && s.name == other.name && s.index == other.index
}

// A Path leads from an object to a place in it.
type Path []Step

// Then returns a longer path, which shares nothing with p.
func (p Path) Then(steps ...Step) Path {
	return slices.Concat(p, steps)
}

// Parent returns all but the last step of a path that has one.
func (p Path) Parent() Path {
	return slices.Clip(p[:len(p)-1])
}

// Last returns the last step of a path that has one.
func (p Path) Last() Step {
	return p[len(p)-1]
}

// HasPrefix reports whether p leads to another path's place, or through it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(prefix) <= len(p) && slices.EqualFunc(p[:len(prefix)], prefix, Step.leadsAs)
}

// UntilList cuts a path at its first list.
func (p Path) UntilList() Path {
	if i := slices.IndexFunc(p, Step.InList); i >= 0 {
		return slices.Clip(p[:i])
	}
	return p
}

// WithoutIndices returns the path with Every in place of each index.
func (p Path) WithoutIndices() Path {
	general := slices.Clone(p)
	for i, s := range general {
		if s.InList() {
			general[i] = Every()
		}
	}
	return general
}

// Attribute returns the names of the fields alone, as a schema is asked for them: rule.port.
func (p Path) Attribute() string {
	var names []string
	for _, s := range p {
		if s.kind == fieldStep {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, ".")
}

// InStatus returns where status shows a place of forProvider, and nil for any other.
func (p Path) InStatus() Path {
	forProvider := Path{Field("spec"), Field("forProvider")}
	if len(p) == len(forProvider) || !p.HasPrefix(forProvider) {
		return nil
	}
	return Path{Field("status"), Field("atProvider")}.Then(p[len(forProvider):]...)
}
