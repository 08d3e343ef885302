package direct

import (
	"maps"
	"slices"

	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/object"
)

// mergeInitial adds what only initProvider has, and returns those places.
func (r *caller) mergeInitial(parameters map[string]any) ([]object.Path, error) {
	initial, err := r.job.Resource.GetInitParameters()
	if err != nil {
		return nil, err
	}
	m := merger{meaning: func(key string) string { return key }}
	if r.job.Escapes.Apply {
		m.meaning = template.Unescape
	}
	m.merge(nil, parameters, initial)
	return m.added, nil
}

type merger struct {
	// meaning gives a key as Terraform will get it.
	meaning func(string) string
	added   []object.Path
}

// merge pairs the elements of two lists by their index. As in upjet, forProvider's decides their number.
func (m *merger) merge(at object.Path, lasting, initial any) {
	switch lasting := lasting.(type) {
	case map[string]any:
		byKey, _ := initial.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			below := at.Then(object.Field(m.meaning(key)))
			if lasting[key] == nil && byKey[key] != nil {
				lasting[key], m.added = byKey[key], append(m.added, below)
			} else {
				m.merge(below, lasting[key], byKey[key])
			}
		}
	case []any:
		list, _ := initial.([]any)
		for i := range min(len(lasting), len(list)) {
			m.merge(at.Then(object.Index(i)), lasting[i], list[i])
		}
	}
}
