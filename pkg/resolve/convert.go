package resolve

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"strconv"

	"github.com/pkg/errors"
)

// Value is a type that a reference can fill. A nil pointer and an empty string
// are unset. So is the zero of a number or bool field that is not a pointer,
// which only a hand-written kind has.
type Value interface {
	*string | *bool | *int64 | *float64 | string | bool | int64 | float64
}

type valueType int

const (
	stringType valueType = iota
	boolType
	int64Type
	float64Type
)

func (t valueType) String() string {
	return [...]string{"a string", "a bool", "an int64", "a float64"}[t]
}

// A scalar is a converted value. Equal values have equal text.
type scalar struct {
	text    string
	integer int64
	float   float64
}

func (s scalar) compare(o scalar) int {
	return cmp.Or(cmp.Compare(s.integer, o.integer), cmp.Compare(s.float, o.float), cmp.Compare(s.text, o.text))
}

// decimal leaves out what strconv and math/big would also take: NaN, Inf, hex,
// underscores and fractions. Its bounds keep the exact arithmetic small.
var decimal = regexp.MustCompile(`^[+-]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][+-]?\d{1,4})?$`)

// convert makes a value of text that it equals exactly, or says why there is
// none and what to do.
func convert(text string, to valueType) (scalar, error) {
	const otherSource = "refer to another object, or set the value itself"
	switch to {
	case stringType:
		return scalar{text: text}, nil
	case boolType:
		if text != "true" && text != "false" {
			return scalar{}, errors.New("it is neither true nor false; " + otherSource)
		}
		return scalar{text: text}, nil
	case int64Type, float64Type:
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		if to == int64Type {
			return integerScalar(i), nil
		}
		if -maxExactFloat < i && i < maxExactFloat {
			return floatScalar(float64(i)), nil
		}
	}
	if !decimal.MatchString(text) {
		return scalar{}, errors.New("it is not a number; " + otherSource)
	}
	exact, _ := new(big.Rat).SetString(text)
	switch {
	case to == float64Type:
		return exactFloat(exact)
	case !exact.IsInt():
		return scalar{}, errors.New("it is not a whole number; " + otherSource)
	case !exact.Num().IsInt64():
		return scalar{}, errors.New("it is out of range; " + otherSource)
	}
	return integerScalar(exact.Num().Int64()), nil
}

// maxExactFloat is where a float64 starts to skip integers.
const maxExactFloat = 1 << 53

// exactFloat takes a number that JSON would write back digit for digit.
func exactFloat(want *big.Rat) (scalar, error) {
	f, held := want.Float64()
	if math.IsInf(f, 0) {
		return scalar{}, errors.New("it is out of range; refer to another object")
	}
	s := floatScalar(f)
	if written, _ := new(big.Rat).SetString(s.text); written.Cmp(want) != 0 || (want.IsInt() && !held) {
		return scalar{}, errors.New("it would be rounded; for an ID, the provider must generate the field as an int64")
	}
	return s, nil
}

func integerScalar(i int64) scalar {
	return scalar{text: strconv.FormatInt(i, 10), integer: i}
}

func floatScalar(f float64) scalar {
	if f == 0 {
		f = 0 // Not minus zero.
	}
	return scalar{text: strconv.FormatFloat(f, 'f', -1, 64), float: f}
}

func typeOf[V Value]() valueType {
	switch any((*V)(nil)).(type) {
	case **bool, *bool:
		return boolType
	case **int64, *int64:
		return int64Type
	case **float64, *float64:
		return float64Type
	}
	return stringType
}

func isSet[V Value](v *V) bool {
	if s, ok := any(v).(**string); ok && *s != nil {
		return **s != ""
	}
	var zero V
	return *v != zero
}

// fromScalar takes a scalar that was converted to typeOf[V].
func fromScalar[V Value](s scalar) V {
	var v V
	switch p := any(&v).(type) {
	case **string:
		*p = new(s.text)
	case **bool:
		*p = new(s.text == "true")
	case **int64:
		*p = new(s.integer)
	case **float64:
		*p = new(s.float)
	case *string:
		*p = s.text
	case *bool:
		*p = s.text == "true"
	case *int64:
		*p = s.integer
	case *float64:
		*p = s.float
	}
	return v
}

// textOf returns the text that v's scalar has, or "" for a nil pointer.
func textOf[V Value](v V) string {
	switch v := any(v).(type) {
	case *string:
		return textAt(v)
	case *bool:
		return textAt(v)
	case *int64:
		return textAt(v)
	case *float64:
		return textAt(v)
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return integerScalar(v).text
	case float64:
		return floatScalar(v).text
	case string:
		return v
	}
	return ""
}

func textAt[V string | bool | int64 | float64](p *V) string {
	if p == nil {
		return ""
	}
	return textOf(*p)
}
