package exactjson_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/pkg/exact/exactjson"
)

const odd, even = 9007199254740993, 9007199254740992 // 2^53+1, and what a float64 makes of it

func TestUnmarshalChangesOnlyLargeIntegers(t *testing.T) {
	got := map[string]any{}
	same := got // Generated code returns the map that it had before the call.
	err := exactjson.Unmarshal([]byte(`{"small": 12345678, "last": 9007199254740991, "first": 9007199254740992,
		"pi": 3.1415926535897932384, "text": "9007199254740993", "huge": 1e30, "null": null,
		"deep": [{"ids": [7, -9007199254740993, 9223372036854775807, 9223372036854775808]}]}`), &got)
	want := map[string]any{
		"small": 12345678.0, "last": 9007199254740991.0, "first": even,
		"pi": math.Pi, "text": "9007199254740993", "huge": 1e30, "null": nil,
		"deep": []any{map[string]any{"ids": []any{7.0, -odd, math.MaxInt64, 9223372036854775808.0}}},
	}
	if diff := cmp.Diff(want, same); diff != "" || err != nil {
		t.Error(err, diff)
	}
	if exactjson.Unmarshal([]byte(`{"a": 9007199254740993`), &got) == nil {
		t.Error("broken JSON gave no error")
	}
}

func TestEveryInt64SurvivesUnmarshal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := fmt.Sprintf(`{"n":[%d]}`, int64(r.Uint64())>>r.IntN(64))
		m := map[string]any{}
		err := exactjson.Unmarshal([]byte(text), &m)
		if again, _ := json.Marshal(m); err != nil || string(again) != text {
			t.Fatalf("%s became %s (%v)", text, again, err)
		}
	}
}
