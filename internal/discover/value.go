package discover

import (
	"encoding/json"
	"math/big"
	"strconv"

	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Terraform keeps 512 bits of a number. Staying below that keeps each one
// exact, and stops 1e999999999 from being spelt out.
const (
	maxNumberLength = 150
	maxNumberBits   = 500
)

// primitiveText returns a value of type t as text, a number in plain decimal.
func primitiveText(v any, t cty.Type) (string, error) {
	var value cty.Value
	switch v := v.(type) {
	case string:
		if t != cty.Number && t != cty.Bool {
			return v, nil // Not through cty, which would normalize its Unicode.
		}
		if t == cty.Number {
			return decimal(v)
		}
		value = cty.StringVal(v)
	case json.Number:
		text, err := decimal(string(v))
		if err != nil || t != cty.Bool {
			return text, err
		}
		return "", errors.Errorf("%s is not a bool", text)
	case bool:
		value = cty.BoolVal(v)
	default:
		return "", errors.New("it is not a string, a number or a bool")
	}
	typed, err := convert.Convert(value, t)
	if err == nil {
		typed, err = convert.Convert(typed, cty.String)
	}
	if err != nil {
		return "", errors.Errorf("%q is not a %s", clip(v), t.FriendlyName())
	}
	return typed.AsString(), nil
}

func decimal(text string) (string, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10), nil
	}
	if len(text) <= maxNumberLength {
		v, err := cty.ParseNumberVal(text)
		if err != nil || v.AsBigFloat().IsInf() {
			return "", errors.Errorf("%q is not a number", text)
		}
		if n := v.AsBigFloat(); max(n.MantExp(nil), -n.MantExp(nil)) <= maxNumberBits {
			return n.Text('f', -1), nil
		}
	}
	return "", errors.Errorf("the number %s is past the limit of %d digits", clip(text), maxNumberLength)
}

// exactFloat returns a decimal as a float64, unless that changes a digit.
func exactFloat(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || strconv.FormatFloat(f, 'f', -1, 64) != text {
		return 0, false
	}
	// An integer must be held exactly as well as printed so.
	if n, ok := new(big.Int).SetString(text, 10); ok {
		held, _ := big.NewFloat(f).Int(nil)
		return f, held.Cmp(n) == 0
	}
	return f, true
}

// native copies a value into the form in which upjet hands state to a
// provider's functions: whole numbers as int64, others as float64. A number
// that neither holds stays a json.Number, which prints as it was read.
func native(v any) any {
	switch v := v.(type) {
	case json.Number:
		text, err := decimal(string(v))
		if err != nil {
			return v
		}
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n
		}
		if f, exact := exactFloat(text); exact {
			return f
		}
		return json.Number(text)
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = native(e)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, e := range v {
			out[key] = native(e)
		}
		return out
	}
	return v
}

// clip shortens a value for a message.
func clip(v any) string {
	const shown = 60
	text, ok := v.(string)
	if !ok {
		raw, _ := json.Marshal(v) // It came from JSON.
		text = string(raw)
	}
	if runes := []rune(shorten(text)); len(runes) > shown {
		return string(runes[:shown]) + "…"
	}
	return text
}
