package webhook

import (
	"fmt"
	"strings"
	"testing"
)

// e2e/inprocess has these through a real API server and upjet's conversions.
func TestAConvertedObjectGetsItsDigitsBack(t *testing.T) {
	const parked = `"metadata":{"annotations":{"internal.upjet.crossplane.io/field-conversions":"{\"spec.a\":%s}"}}`
	expand := strings.NewReplacer("ODD", "9007199254740993", "EVEN", "9007199254740992",
		"MAX", "9223372036854775807", "MIN", "-9223372036854775808").Replace
	for name, c := range map[string]struct{ source, converted, want string }{
		"in place":      {`"spec":{"a":[EVEN,ODD,-ODD,7]}`, `"spec":{"a":[EVEN,EVEN,-EVEN,7]}`, `"spec":{"a":[EVEN,ODD,-ODD,7]}`},
		"in status":     {`"status":{"a":ODD}`, `"status":{"a":9.007199254740992e+15}`, `"status":{"a":ODD}`},
		"a list of one": {`"spec":{"b":[{"a":ODD,"c":EVEN}]}`, `"spec":{"b":{"a":EVEN,"c":EVEN}}`, `"spec":{"b":{"a":ODD,"c":EVEN}}`},
		"renamed": {
			`"spec":{"a":ODD},"status":{"a":ODD}`, `"spec":{"b":EVEN},"status":{"b":EVEN}`, `"spec":{"b":ODD},"status":{"b":ODD}`,
		},
		"renamed, exact":     {`"spec":{"a":[EVEN,ODD]}`, `"spec":{"b":[EVEN,ODD]}`, `"spec":{"b":[EVEN,ODD]}`},
		"to a string":        {`"spec":{"a":ODD}`, `"spec":{"a":"9.007199254740992e+15"}`, `"spec":{"a":"ODD"}`},
		"from a string":      {`"spec":{"a":"ODD"}`, `"spec":{"a":EVEN}`, `"spec":{"a":ODD}`},
		"a string stays":     {`"spec":{"a":"0ODD","b":ODD}`, `"spec":{"a":"0ODD","b":EVEN}`, `"spec":{"a":"0ODD","b":ODD}`},
		"parked":             {`"spec":{"a":ODD}`, fmt.Sprintf(parked, "EVEN"), fmt.Sprintf(parked, "ODD")},
		"unparked":           {fmt.Sprintf(parked, "ODD"), `"spec":{"a":EVEN}`, `"spec":{"a":ODD}`},
		"the largest":        {`"spec":{"a":MAX}`, `"spec":{"a":MIN}`, `"spec":{"a":MAX}`},
		"changed on purpose": {`"spec":{"a":ODD}`, `"spec":{"a":ODD0}`, `"spec":{"a":ODD0}`},
		"past int64":         {`"spec":{"a":10000000000000000000}`, `"spec":{"a":MIN}`, "spec.a: 10000000000000000000 does not fit"},
		"renamed neighbours": {`"spec":{"a":[EVEN,ODD]}`, `"spec":{"b":[EVEN,EVEN]}`, "spec.a[1]: ODD cannot be converted exactly"},
	} {
		got, err := mendObject([]byte(expand("{"+c.source+"}")), []byte(expand("{"+c.converted+"}")))
		if want := expand(c.want); string(got) != "{"+want+"}" && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s and %v, want %s", name, got, err, want)
		}
	}
}
