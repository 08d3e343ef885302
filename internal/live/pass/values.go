package pass

import (
	"strconv"

	"github.com/typedref/typedref/internal/live/lookup"
	"github.com/typedref/typedref/internal/number"
)

// Value is a type that a reference can fill. A nil pointer and an empty string
// are unset. So is the zero of a number or bool field that is not a pointer,
// which only a hand-written kind has.
type Value interface {
	*string | *bool | *int64 | *float64 | string | bool | int64 | float64
}

func typeOf[V Value]() lookup.Type {
	switch any((*V)(nil)).(type) {
	case **bool, *bool:
		return lookup.Bool
	case **int64, *int64:
		return lookup.Int64
	case **float64, *float64:
		return lookup.Float64
	}
	return lookup.String
}

func isSet[V Value](v *V) bool {
	if s, ok := any(v).(**string); ok && *s != nil {
		return **s != ""
	}
	var zero V
	return *v != zero
}

// fromScalar takes a scalar that was converted to typeOf[V].
func fromScalar[V Value](s lookup.Scalar) V {
	var v V
	switch p := any(&v).(type) {
	case **string:
		*p = new(s.Text)
	case **bool:
		*p = new(s.Text == "true")
	case **int64:
		*p = new(s.Integer)
	case **float64:
		*p = new(s.Float)
	case *string:
		*p = s.Text
	case *bool:
		*p = s.Text == "true"
	case *int64:
		*p = s.Integer
	case *float64:
		*p = s.Float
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
		return strconv.FormatInt(v, 10)
	case float64:
		return number.Format(v)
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
