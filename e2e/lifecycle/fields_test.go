package lifecycle

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

const secretSuffix = "SecretRef"

// merged applies a JSON merge patch to a copy.
func merged(base, patch fields) fields {
	result := fields{}
	maps.Copy(result, base)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(result, key)
		case fields:
			inner, _ := result[key].(fields)
			result[key] = merged(inner, value)
		default:
			result[key] = value
		}
	}
	return result
}

// secrets is the data of Secrets, by their names.
type secrets map[string]fields

// takeFrom returns a copy of a value that has references in place of what the Secrets are to hold.
func (s secrets) takeFrom(value any, object string) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = s.takeFrom(element, object)
		}
		return list
	case fields:
		result := fields{}
		for key, inner := range value {
			field, isSecret := strings.CutSuffix(key, secretSuffix)
			if isSecret {
				result[key] = s.add(object+"."+strings.ToLower(field), inner)
			} else {
				result[key] = s.takeFrom(inner, object)
			}
		}
		return result
	}
	return value
}

func (s secrets) add(name string, content any) (reference fields) {
	if whole, ok := content.(fields); ok {
		s[name] = whole
		return fields{"name": name}
	}
	s[name] = fields{"value": content}
	return fields{"name": name, "key": "value"}
}

// holds reports whether a value of a status has all that is wanted, but for Secrets. A list may be in any order, as a set is.
func holds(got, want any) bool {
	switch want := want.(type) {
	case fields:
		object, _ := got.(fields)
		for key, inner := range want {
			if !strings.HasSuffix(key, secretSuffix) && !holds(object[key], inner) {
				return false
			}
		}
		return true
	case []any:
		list, _ := got.([]any)
		for _, wanted := range want {
			if !slices.ContainsFunc(list, func(element any) bool { return holds(element, wanted) }) {
				return false
			}
		}
		return len(list) == len(want)
	}
	return reflect.DeepEqual(got, want)
}
