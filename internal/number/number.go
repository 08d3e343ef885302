// Package number is the one rule for whether a Go type holds a number. The
// resolver, pkg/exact and discovery all ask it, so that none stores a value
// that the next would refuse.
//
//   - An int64 holds a whole number in its range.
//   - A float64 holds a number of magnitude below 2^53 that it prints again
//     digit for digit. From 2^53 on, several integers decode to each float64,
//     and whoever reads one cannot tell which was meant.
//
// API packages link this one, so it imports only the standard library and errors.
package number

import (
	"math"
	"strconv"
	"strings"

	"github.com/pkg/errors"
)

// The reasons why a type does not hold a number.
var (
	ErrSyntax   = errors.New("it is not a number")
	ErrFraction = errors.New("it is not a whole number")
	ErrRange    = errors.New("it is out of range")
	ErrRounded  = errors.New("it would be rounded")
	ErrLarge    = errors.New("from 2^53 on, a float64 cannot tell it from a rounded neighbour")
)

// Large reports whether f may be what is left of another integer.
func Large(f float64) bool {
	return math.Abs(f) >= 1<<53
}

// Int64 returns the int64 that holds a decimal number.
func Int64(text string) (int64, error) {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return i, nil
	}
	plain, err := Plain(text)
	if err != nil {
		return 0, err
	}
	if !IsInteger(plain) {
		return 0, ErrFraction
	}
	i, err := strconv.ParseInt(plain, 10, 64)
	if err != nil {
		return 0, ErrRange
	}
	return i, nil
}

// Float64 returns the float64 that holds a decimal number.
func Float64(text string) (float64, error) {
	f, err := Reprinted(text, 64)
	if err == nil && Large(f) {
		return 0, ErrLarge
	}
	return f, err
}

// Reprinted is Float64 without the limit of 2^53, for a float of 32 or 64 bits.
// It is enough only where the digits are at hand and nothing is decided from
// the float alone, as when a status shows the vendor's value.
func Reprinted(text string, bits int) (float64, error) {
	plain, err := Plain(text)
	if err != nil {
		return 0, err
	}
	f, err := strconv.ParseFloat(plain, bits)
	switch {
	case err != nil:
		return 0, ErrRange
	case strconv.FormatFloat(f, 'f', -1, bits) != plain:
		return 0, ErrRounded
	}
	return f, nil
}

// LosesDigits reports whether a fraction is neither a float64's shortest text nor its exact value.
func LosesDigits(text string) bool {
	const mostDecimals = 1074
	plain, err := Plain(text)
	if _, rounded := Reprinted(text, 64); err != nil || rounded == nil || IsInteger(plain) {
		return false
	}
	f, _ := strconv.ParseFloat(plain, 64)
	return strings.TrimRight(strconv.FormatFloat(f, 'f', mostDecimals, 64), "0") != plain
}

// RoundsTo reports whether a tool that keeps numbers in a float64 prints one
// large integer as another, or as itself.
func RoundsTo(exact, printed string) bool {
	f, err := strconv.ParseFloat(exact, 64)
	return err == nil && Large(f) && IsInteger(exact) && Format(f) == printed
}
