package number

import (
	"errors"
	"math/big"
	"strconv"
	"testing"
)

func TestTheRule(t *testing.T) {
	for _, c := range []struct {
		text, plain    string
		asInt, asFloat error
	}{
		{"7", "7", nil, nil},
		{"+007.0", "7", nil, nil},
		{"-0.0", "0", nil, nil},
		{"1.2345678e+07", "12345678", nil, nil},
		{"-.5", "-0.5", ErrFraction, nil},
		{"25e-3", "0.025", ErrFraction, nil},
		{"9007199254740991", "9007199254740991", nil, nil},
		{"-9007199254740992", "-9007199254740992", nil, ErrLarge},
		{"9007199254740993", "9007199254740993", nil, ErrRounded},
		{"1e16", "10000000000000000", nil, ErrLarge},
		{"9223372036854775808", "9223372036854775808", ErrRange, ErrRounded},
		{"0.1234567890123456789", "0.1234567890123456789", ErrFraction, ErrRounded},
		{"", "", ErrSyntax, ErrSyntax},
		{".e1", "", ErrSyntax, ErrSyntax},
		{"NaN", "", ErrSyntax, ErrSyntax},
		{"0x10", "", ErrSyntax, ErrSyntax},
		{"1_000", "", ErrSyntax, ErrSyntax},
		{"1e99999", "", ErrSyntax, ErrSyntax},
	} {
		plain, _ := Plain(c.text)
		_, asInt := Int64(c.text)
		_, asFloat := Float64(c.text)
		if plain != c.plain || !errors.Is(asInt, c.asInt) || !errors.Is(asFloat, c.asFloat) {
			t.Errorf("%q: got %q, %v, %v; want %q, %v, %v", c.text, plain, asInt, asFloat, c.plain, c.asInt, c.asFloat)
		}
	}
}

// math/big is the judge: it shares no code with the rule.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"7", "-0", "+.50", "1.", "12e-5", "0.00120E3", "9007199254740991", "9007199254740992", "-9223372036854775809", "1e400", "1e-400", "abc",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, err := Plain(text)
		if err != nil {
			return
		}
		want, _ := new(big.Rat).SetString(text)
		same := func(got string) bool {
			n, ok := new(big.Rat).SetString(got)
			return ok && want != nil && n.Cmp(want) == 0
		}
		if !same(plain) {
			t.Fatalf("%q became %q", text, plain)
		}
		if i, err := Int64(text); (err == nil) != (want.IsInt() && want.Num().IsInt64()) || (err == nil && strconv.FormatInt(i, 10) != plain) {
			t.Errorf("%q as an int64: %d, %v", text, i, err)
		}
		small := new(big.Rat).Abs(want).Cmp(big.NewRat(1<<53, 1)) < 0
		switch v, err := Float64(text); {
		case err == nil && (!small || Format(v) != plain):
			t.Errorf("%q as a float64: %v", text, v)
		case err != nil && small && want.IsInt():
			t.Errorf("a float64 holds %q, but %v", text, err)
		}
	})
}
