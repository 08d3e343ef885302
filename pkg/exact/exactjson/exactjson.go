// Package exactjson decodes a managed resource's parameters and observation
// without rounding their integers. Generated terraformed files call it.
//
// It stands apart from package exact so that a program that imports only a
// provider's API types, such as a composition function, links none of upjet's
// controllers and registers none of their metrics.
package exactjson

import (
	"encoding/json"

	ujjson "github.com/crossplane/upjet/v2/pkg/resource/json"

	"github.com/typedref/typedref/internal/number"
)

// Unmarshal is upjet's json.TFParser.Unmarshal, except that in a map[string]any
// an integer of magnitude 2^53 or more becomes an int and keeps its digits.
func Unmarshal(data []byte, v any) error {
	if err := ujjson.TFParser.Unmarshal(data, v); err != nil {
		return err
	}
	m, ok := v.(*map[string]any)
	if !ok || !number.MayHoldLarge(data) {
		return nil
	}
	source, err := number.Decode[map[string]any](data)
	if err != nil {
		return err
	}
	number.Restore(*m, source, func(rounded float64, n json.Number) any {
		if i, ok := number.Native(n).(int); ok {
			return i
		}
		return rounded // The Terraform SDK panics on a json.Number.
	})
	return nil
}
