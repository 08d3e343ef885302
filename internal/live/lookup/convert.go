package lookup

import (
	"cmp"
	"strconv"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// A Type is that of a field's values.
type Type int

// The types.
const (
	String Type = iota
	Bool
	Int64
	Float64
)

func (t Type) String() string {
	return [...]string{"a string", "a bool", "an int64", "a float64"}[t]
}

// A Scalar is a converted value. Equal values have equal text.
type Scalar struct {
	Text    string
	Integer int64
	Float   float64
}

func (s Scalar) compare(o Scalar) int {
	return cmp.Or(cmp.Compare(s.Integer, o.Integer), cmp.Compare(s.Float, o.Float), cmp.Compare(s.Text, o.Text))
}

// Convert makes a value of text that it equals exactly, or says why there is
// none and what to do.
func Convert(text string, to Type) (s Scalar, err error) {
	switch to {
	case String:
		return Scalar{Text: text}, nil
	case Bool:
		s.Text = text
		if text != "true" && text != "false" {
			err = errors.New("it is neither true nor false")
		}
	case Int64:
		s.Integer, err = number.Int64(text)
		s = integerScalar(s.Integer)
	case Float64:
		s.Float, err = number.Float64(text)
		s = floatScalar(s.Float)
	}
	switch {
	case err == nil:
		return s, nil
	case errors.Is(err, number.ErrRounded), errors.Is(err, number.ErrLarge):
		return Scalar{}, errors.Errorf("%v; for an ID, the provider must generate the field as an int64", err)
	case to == Float64 && errors.Is(err, number.ErrRange):
		return Scalar{}, errors.Errorf("%v; refer to another object", err)
	}
	return Scalar{}, errors.Errorf("%v; refer to another object, or set the value itself", err)
}

// ConvertStored also takes a float64 of 2^53 or more. An earlier release stored
// such values, and they reach Terraform exactly, since no spec holds them.
func ConvertStored(text string, to Type) (Scalar, error) {
	if to != Float64 {
		return Convert(text, to)
	}
	f, err := number.Reprinted(text, 64)
	return floatScalar(f), err
}

func integerScalar(i int64) Scalar {
	return Scalar{Text: strconv.FormatInt(i, 10), Integer: i}
}

func floatScalar(f float64) Scalar {
	return Scalar{Text: number.Format(f), Float: f}
}
