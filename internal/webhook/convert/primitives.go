package convert

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/spell"
)

// primitive converts as Terraform does, and also takes 0 and 1 for false and true.
func primitive(v any, from, to typ) (any, error) {
	text := fmt.Sprint(v)
	if n, isNumber := v.(json.Number); isNumber {
		text = digits(n)
	}
	if b, isBool := v.(bool); isBool && to != fieldspec.PairString {
		text = strconv.Itoa(one(b))
	}

	var err error
	switch {
	case to == fieldspec.PairString:
		return text, nil
	case to == fieldspec.PairBool && (text == "true" || text == "1"):
		return true, nil
	case to == fieldspec.PairBool && (text == "false" || text == "0"):
		return false, nil
	case to == fieldspec.PairBool:
		err = errors.New("it is neither true nor false")
	case to == fieldspec.PairInteger:
		_, err = number.Int64(text)
	case from == fieldspec.PairString:
		_, err = number.Float64(text)
	default:
		// An API server keeps an integer's digits in a field of type number too.
	}
	if err != nil {
		return nil, errors.Errorf("the field takes no %s (%v)", spell.Brief(v), err)
	}
	return json.Number(digits(json.Number(text))), nil
}
