package exact

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"
)

func (c *connection) wrapID(get config.GetIDFn) config.GetIDFn {
	if get == nil {
		return nil
	}
	return func(ctx context.Context, name string, params, setup map[string]any) (_ string, err error) {
		defer explainPanic("GetIDFn", params, &err)
		id, err := get(ctx, name, params, setup)
		if err != nil || !c.hooks.DecimalNames {
			return id, err
		}
		return plainDecimals(id, []any{name, params, setup}), nil
	}
}

func (c *connection) wrapExternalName(get config.GetExternalNameFn) config.GetExternalNameFn {
	if get == nil {
		return nil
	}
	return func(state map[string]any) (_ string, err error) {
		if err := c.restore(state); err != nil {
			return "", err
		}
		if c.numericID {
			state = maps.Clone(state) // The author's conversions are yet to see the number.
			idToString(state)
		}
		defer explainPanic("GetExternalNameFn", state, &err)
		name, err := get(state)
		if err != nil || !c.hooks.DecimalNames {
			return name, err
		}
		return plainDecimals(name, state), nil
	}
}

// plainDecimals mends the numbers of inputs that were misprinted into text. It
// works on the result because the function that made it may assert that each
// number is a float64, the very type that prints with an exponent.
func plainDecimals(text string, inputs any) string {
	if !strings.Contains(text, "e+") && !strings.Contains(text, "e-") && !strings.Contains(text, "%!") {
		return text
	}
	mended := map[string]string{}
	visit(inputs, "", func(_ string, v any) {
		switch v := v.(type) {
		case float64:
			if printed := fmt.Sprint(v); strings.Contains(printed, "e") {
				plain, _ := decimal(v)
				if _, taken := mended[printed]; !taken {
					mended[printed] = plain
				}
			}
		case int:
			// What %.0f, the usual cure for the exponent, makes of a large integer.
			mended[fmt.Sprintf("%%!f(int=%d)", v)] = fmt.Sprint(v)
		case string:
			if strings.Contains(v, "e+") || strings.Contains(v, "e-") {
				mended[v] = v // Text stays text, however much it looks like a number.
			}
		}
	})
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	var pairs []string
	for _, printed := range slices.SortedFunc(maps.Keys(mended), longestFirst) {
		pairs = append(pairs, printed, mended[printed])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// explainPanic, when deferred, turns an author's failed .(float64) on a large
// integer into an error. Any other panic goes on.
func explainPanic(function string, inputs map[string]any, err *error) {
	r := recover()
	if r == nil {
		return
	}
	var found []string
	if _, ok := r.(*runtime.TypeAssertionError); ok {
		visit(inputs, "", func(path string, v any) {
			if text, ok := largeDecimal(v); ok {
				found = append(found, path+": "+text)
			}
		})
	}
	if len(found) == 0 {
		panic(r)
	}
	*err = errors.Errorf("%s cannot be carried exactly: the provider's %s takes only a float64 (%v); use a number below 2^53, or have the provider's author accept an int there", strings.Join(found, ", "), function, r)
}
