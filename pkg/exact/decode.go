package exact

import (
	"bytes"
	"encoding/json"
	"strconv"

	ujjson "github.com/crossplane/upjet/v2/pkg/resource/json"
	"github.com/pkg/errors"
)

// Unmarshal is upjet's json.TFParser.Unmarshal, except that in a map[string]any
// an integer of magnitude 2^53 or more becomes an int and keeps its digits.
func Unmarshal(data []byte, v any) error {
	if err := ujjson.TFParser.Unmarshal(data, v); err != nil {
		return err
	}
	m, ok := v.(*map[string]any)
	if !ok || !mayHoldLarge(data) {
		return nil
	}
	source, err := decode(data)
	if err != nil {
		return err
	}
	restore(*m, source, func(rounded float64, n json.Number) any {
		// Not an int64 or a json.Number: the Terraform SDK panics on both.
		if i, err := strconv.Atoi(n.String()); err == nil {
			return i
		}
		return rounded
	})
	return nil
}

// decode reads a JSON object with each number a json.Number.
func decode(data []byte) (map[string]any, error) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	var m map[string]any
	err := d.Decode(&m)
	return m, errors.Wrap(err, "cannot decode JSON")
}

// restore walks two decodings of one document. It replaces each large float64
// of the first, in place, with what pick makes of its digits in the second.
func restore(rounded, source any, pick func(float64, json.Number) any) any {
	switch r := rounded.(type) {
	case map[string]any:
		s, _ := source.(map[string]any)
		for k, e := range r {
			r[k] = restore(e, s[k], pick)
		}
	case []any:
		s, _ := source.([]any)
		for i := range min(len(r), len(s)) {
			r[i] = restore(r[i], s[i], pick)
		}
	case float64:
		if n, ok := source.(json.Number); ok && large(r) {
			if f, err := n.Float64(); err == nil && f == r {
				return pick(r, n)
			}
		}
	}
	return rounded
}
