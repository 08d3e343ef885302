package exact

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/crossplane/upjet/v2/pkg/terraform"
)

// limit is the first integer that a float64 cannot tell from its neighbour.
const limit = 1 << 53

func large(f float64) bool {
	return math.Abs(f) >= limit
}

// decimal prints a number of a parameter or state map without an exponent.
func decimal(v any) (string, bool) {
	switch v := v.(type) {
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case int:
		return strconv.Itoa(v), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case json.Number:
		return v.String(), true
	}
	return "", false
}

// largeDecimal is decimal for the numbers at or past the limit.
func largeDecimal(v any) (string, bool) {
	if f, ok := v.(float64); ok && !large(f) {
		return "", false
	}
	text, ok := decimal(v)
	if !ok {
		return "", false
	}
	f, _ := strconv.ParseFloat(text, 64) // Out of range gives an infinity.
	return text, large(f)
}

// survives reports whether a float of the given size prints as text again.
func survives(text string, bits int) bool {
	f, err := strconv.ParseFloat(text, bits)
	return err == nil && strconv.FormatFloat(f, 'f', -1, bits) == text
}

// mayHoldLarge is a quick test of JSON text: a large integer has 16 digits.
func mayHoldLarge(data []byte) bool {
	run := 0
	for _, b := range data {
		if b < '0' || b > '9' {
			run = 0
		} else if run++; run == 16 {
			return true
		}
	}
	return false
}

// visit calls f for each primitive in a decoded JSON value, in a fixed order.
func visit(v any, path string, f func(path string, v any)) {
	switch v := v.(type) {
	case terraform.ProviderConfiguration:
		visit(map[string]any(v), path, f)
	case map[string]any:
		for _, k := range slices.Sorted(maps.Keys(v)) {
			visit(v[k], join(path, k), f)
		}
	case []any:
		for i, e := range v {
			visit(e, index(path, i), f)
		}
	default:
		f(path, v)
	}
}

// rewrite replaces each primitive in a decoded JSON value, in place.
func rewrite(v any, f func(any) any) any {
	switch v := v.(type) {
	case map[string]any:
		for k, e := range v {
			v[k] = rewrite(e, f)
		}
	case []any:
		for i, e := range v {
			v[i] = rewrite(e, f)
		}
	default:
		return f(v)
	}
	return v
}

// firstLargeFloat finds a number that has been through a float64 and may have
// been rounded.
func firstLargeFloat(m map[string]any) (path, value string, found bool) {
	visit(m, "", func(p string, v any) {
		if f, ok := v.(float64); ok && large(f) && !found {
			path, found = p, true
			value, _ = decimal(f)
		}
	})
	return path, value, found
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func index[K int | string](path string, key K) string {
	return fmt.Sprintf("%s[%v]", path, key)
}
