package object

import (
	"iter"
	"maps"
	"slices"
)

// Get returns what decoded JSON has at the path, or nil.
func (p Path) Get(doc any) any {
	for _, s := range p {
		list, _ := doc.([]any)
		byName, _ := doc.(map[string]any)
		switch {
		case !s.InList():
			doc = byName[s.name]
		case s.index >= 0 && s.index < len(list):
			doc = list[s.index]
		default:
			return nil
		}
	}
	return doc
}

// GetAll is Get in every element of each list on the way, whatever the path's indices.
func (p Path) GetAll(doc any) []any {
	head := p.UntilList()
	if len(head) == len(p) {
		return []any{p.Get(doc)}
	}
	var found []any
	list, _ := head.Get(doc).([]any)
	for _, element := range list {
		found = append(found, p[len(head)+1:].GetAll(element)...)
	}
	return found
}

// Set puts a value at a path that starts with a field, and makes the blocks on the way.
// The value keeps its Go type, where Crossplane's fieldpath would make an int64 of an int.
func (p Path) Set(doc map[string]any, v any) {
	p.setIn(doc, v)
}

func (p Path) setIn(holder, v any) any {
	if len(p) == 0 {
		return v
	}
	step, rest := p[0], p[1:]

	if step.InList() {
		list, _ := holder.([]any)
		for len(list) <= step.index {
			list = append(list, map[string]any{})
		}
		list[step.index] = rest.setIn(list[step.index], v)
		return list
	}

	byName, _ := holder.(map[string]any)
	if byName == nil {
		byName = map[string]any{}
	}
	byName[step.name] = rest.setIn(byName[step.name], v)
	return byName
}

// Values yields decoded JSON and then all that is in it, in a fixed order.
func Values(doc any) iter.Seq2[Path, any] {
	return func(yield func(Path, any) bool) {
		yieldValues(nil, doc, yield)
	}
}

func yieldValues(at Path, v any, yield func(Path, any) bool) bool {
	if !yield(at, v) {
		return false
	}
	switch v := v.(type) {
	case []any:
		for i, element := range v {
			if !yieldValues(at.Then(Index(i)), element, yield) {
				return false
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if !yieldValues(at.Then(Field(name)), v[name], yield) {
				return false
			}
		}
	}
	return true
}

// Texts yields each string of decoded JSON, and each key with the path of its object.
func Texts(doc any) iter.Seq2[Path, string] {
	return func(yield func(Path, string) bool) {
		for at, v := range Values(doc) {
			hasKey := len(at) > 0 && !at.Last().InList()
			if hasKey && !yield(at.Parent(), at.Last().Name()) {
				return
			}
			if text, isText := v.(string); isText && !yield(at, text) {
				return
			}
		}
	}
}
