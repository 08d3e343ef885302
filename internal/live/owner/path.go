package owner

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A Step is a field's name, a map's key or a list's index.
type Step struct {
	Name    string
	Index   int
	IsIndex bool
}

// Parse splits a path such as spec.rule[0].owners["a.b"].
func Parse(at string) (path []Step) {
	for at != "" {
		if rest, ok := strings.CutPrefix(at, "["); !ok {
			end := strings.IndexAny(at+".", ".[")
			path, at = append(path, Step{Name: at[:end]}), at[end:]
		} else if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			key, _ := strconv.Unquote(quoted)
			path, at = append(path, Step{Name: key}), strings.TrimPrefix(rest[len(quoted):], "]")
		} else {
			digits, after, _ := strings.Cut(rest, "]")
			i, _ := strconv.Atoi(digits)
			path, at = append(path, Step{Index: i, IsIndex: true}), after
		}
		at = strings.TrimPrefix(at, ".")
	}
	return path
}

// InStatus returns where status shows a field of forProvider, and nil for any other.
func InStatus(at string) []Step {
	if rest, ok := strings.CutPrefix(at, "spec.forProvider."); ok {
		return Parse("status.atProvider." + rest)
	}
	return nil
}

// Pointer returns a path as a JSON pointer.
func Pointer(path []Step) string {
	var b strings.Builder
	for _, s := range path {
		if s.IsIndex {
			s.Name = strconv.Itoa(s.Index)
		}
		b.WriteString("/" + strings.ReplaceAll(strings.ReplaceAll(s.Name, "~", "~0"), "/", "~1"))
	}
	return b.String()
}

// UntilList cuts a path at its first list.
func UntilList(path []Step) []Step {
	if i := slices.IndexFunc(path, func(s Step) bool { return s.IsIndex }); i >= 0 {
		return path[:i]
	}
	return path
}

// valueAt returns what decoded JSON has at a path, or nil.
func valueAt(v any, path []Step) any {
	for _, s := range path {
		list, _ := v.([]any)
		object, _ := v.(map[string]any)
		if v = object[s.Name]; s.IsIndex && s.Index >= 0 && s.Index < len(list) {
			v = list[s.Index]
		}
	}
	return v
}

// atAnyIndex returns the texts at a path, in every element of each list on the way.
func atAnyIndex(v any, path []Step) (texts []string) {
	i := slices.IndexFunc(path, func(s Step) bool { return s.IsIndex })
	if i < 0 {
		return leaves(valueAt(v, path))
	}
	list, _ := valueAt(v, path[:i]).([]any)
	for _, element := range list {
		texts = append(texts, atAnyIndex(element, path[i+1:])...)
	}
	return texts
}

// leaves returns the text of each string, number and bool in decoded JSON.
func leaves(v any) (texts []string) {
	switch v := v.(type) {
	case []any:
		for _, e := range v {
			texts = append(texts, leaves(e)...)
		}
	case map[string]any:
		for _, e := range v {
			texts = append(texts, leaves(e)...)
		}
	case string:
		return []string{v}
	case json.Number:
		return []string{v.String()}
	case bool:
		return []string{strconv.FormatBool(v)}
	}
	return texts
}
