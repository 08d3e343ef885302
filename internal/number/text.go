package number

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// decimal leaves out what strconv would also take: NaN, Inf, hex and
// underscores. Its bounds keep the plain form short.
var decimal = regexp.MustCompile(`^([+-]?)(\d{0,400})(?:\.(\d{0,400}))?(?:[eE]([+-]?\d{1,4}))?$`)

// Plain returns a decimal number with no exponent, plus sign or spare zero.
// Equal numbers have equal text.
func Plain(text string) (string, error) {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(i, 10), nil
	}
	parts := decimal.FindStringSubmatch(text)
	if parts == nil || parts[2]+parts[3] == "" {
		return "", ErrSyntax
	}
	exponent, _ := strconv.Atoi(parts[4]) // None is zero.
	digits, point := parts[2]+parts[3], len(parts[2])+exponent
	digits = strings.Repeat("0", max(-point, 0)) + digits + strings.Repeat("0", max(point-len(digits), 0))
	point = max(point, 0)

	whole, fraction := strings.TrimLeft(digits[:point], "0"), strings.TrimRight(digits[point:], "0")
	sign := strings.TrimPrefix(parts[1], "+")
	switch {
	case whole == "" && fraction == "":
		return "0", nil
	case whole == "":
		return sign + "0." + fraction, nil
	case fraction == "":
		return sign + whole, nil
	}
	return sign + whole + "." + fraction, nil
}

// Format prints a float64 as Plain would.
func Format(f float64) string {
	if f == 0 {
		return "0" // Not minus zero.
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// IsInteger reports whether text is only digits, after any minus sign.
func IsInteger(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// Text prints a number of a parameter or state map without an exponent. It
// reports false for any other value.
func Text(v any) (string, bool) {
	switch v := v.(type) {
	case float64:
		return Format(v), true
	case int:
		return strconv.Itoa(v), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case json.Number:
		return v.String(), true
	}
	return "", false
}

// LargeText is Text for the numbers that are Large.
func LargeText(v any) (string, bool) {
	if f, ok := v.(float64); ok && !Large(f) {
		return "", false
	}
	text, ok := Text(v)
	if !ok {
		return "", false
	}
	f, _ := strconv.ParseFloat(text, 64) // Out of range gives an infinity.
	return text, Large(f)
}

// MayHoldLarge is a quick test of JSON text: a Large integer has 16 digits.
func MayHoldLarge[T string | []byte](text T) bool {
	run := 0
	for i := range len(text) {
		run++
		if text[i] < '0' || text[i] > '9' {
			run = 0
		}
		if run == 16 {
			return true
		}
	}
	return false
}
