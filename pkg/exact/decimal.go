package exact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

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
