package webhook

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	ujconversion "github.com/crossplane/upjet/v2/pkg/config/conversion"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// A side is the source or the result of a conversion.
type side struct {
	fields map[string]any
	// parked is upjet's annotation, which has the fields that a version lacks.
	parked map[string]any
	large  []largeNumber
}

// A largeNumber is one in an object's spec or status, perhaps as a string.
type largeNumber struct {
	path     object.Path
	digits   string
	rounded  float64
	isString bool
	set      func(digits string)
}

// place is the same for a list of one block and for the object that replaces it.
func (n largeNumber) place() string {
	return strings.ReplaceAll(n.path.String(), "[0].", ".")
}

func decodeSide(data []byte) (*side, error) {
	fields, err := number.Decode[map[string]any](data)
	if err != nil {
		return nil, err
	}
	o := &side{fields: fields}
	annotation, _ := o.annotations()[ujconversion.AnnotationKey].(string)
	o.parked, _ = number.Decode[map[string]any]([]byte(annotation)) // upjet reports a broken one.
	for _, part := range []string{"spec", "status"} {
		o.find(fields, part, object.Path{object.Field(part)})
	}
	for _, key := range slices.Sorted(maps.Keys(o.parked)) {
		at, _ := object.ParseFieldPath(key)
		o.find(o.parked, key, at)
	}
	return o, nil
}

func (o *side) metadata() map[string]any {
	metadata, _ := o.fields["metadata"].(map[string]any)
	return metadata
}

func (o *side) annotations() map[string]any {
	annotations, _ := o.metadata()["annotations"].(map[string]any)
	return annotations
}

// find notes the large numbers under one key of a document, which stands for a path of the object.
func (o *side) find(doc map[string]any, key string, at object.Path) {
	for below, v := range object.Values(doc[key]) {
		text, isString := v.(string)
		if n, isNumber := v.(json.Number); isNumber {
			text = n.String()
		}
		digits, _ := number.Plain(text) // What is no number gives no digits.
		rounded, _ := strconv.ParseFloat(digits, 64)
		if !number.Large(rounded) {
			continue
		}

		inDoc := object.Path{object.Field(key)}.Then(below...)
		set := func(digits string) { inDoc.Set(doc, json.Number(digits)) }
		if isString {
			set = func(digits string) { inDoc.Set(doc, digits) }
		}
		o.large = append(o.large, largeNumber{path: at.Then(below...), digits: digits, rounded: rounded, isString: isString, set: set})
	}
}

// mendObject gives each large number of a converted object the digits that it
// has in the source.
func mendObject(sourceJSON, convertedJSON []byte) ([]byte, error) {
	if !number.MayHoldLarge(sourceJSON) {
		return convertedJSON, nil
	}
	source, err := decodeSide(sourceJSON)
	if err != nil {
		return nil, err
	}
	converted, err := decodeSide(convertedJSON)
	if err != nil {
		return nil, err
	}
	if err := mendNumbers(source.large, converted.large); err != nil {
		return nil, errors.Wrapf(err, "%v %q", source.fields["kind"], source.metadata()["name"])
	}
	if len(converted.parked) > 0 {
		parked, _ := json.Marshal(converted.parked) // It has just been decoded.
		converted.annotations()[ujconversion.AnnotationKey] = string(parked)
	}
	mended, err := json.Marshal(converted.fields)
	return mended, errors.Wrap(err, "cannot encode the converted object")
}

func mendNumbers(source, converted []largeNumber) error {
	inPlace := map[string]largeNumber{}
	for _, s := range source {
		if _, taken := inPlace[s.place()]; !taken { // The field wins over the annotation.
			inPlace[s.place()] = s
		}
	}
	stayed := map[string]bool{}
	var moved []largeNumber
	for _, c := range converted {
		s, found := inPlace[c.place()]
		switch {
		case found && s.isString && c.isString:
		case found && overflowed(s, c):
			if _, err := number.Int64(s.digits); err != nil {
				return errors.Errorf("%s: %s does not fit, since the field is an int64 there; use a whole number in that range", s.path, s.digits)
			}
			c.set(s.digits)
		case found && s.rounded == c.rounded:
			c.set(s.digits)
		default:
			moved = append(moved, c)
			continue
		}
		stayed[c.place()] = true
	}
	source = slices.DeleteFunc(slices.Clone(source), func(s largeNumber) bool { return stayed[s.place()] })
	return mendMoved(source, moved)
}

// overflowed knows what Go makes of a float64 that is too large for an int64.
func overflowed(source, converted largeNumber) bool {
	i, err := number.Int64(converted.digits)
	return math.Abs(source.rounded) >= 1<<63 && err == nil && (i == math.MinInt64 || i == math.MaxInt64)
}

// mendMoved is for numbers that a conversion has put in another place. They are
// known only by their value, which neighbours above 2^53 share as a float64.
func mendMoved(source, converted []largeNumber) error {
	origins, arrived := map[float64][]largeNumber{}, map[string]bool{}
	for _, s := range source {
		origins[s.rounded] = append(origins[s.rounded], s)
	}
	for _, c := range converted {
		arrived[c.digits] = true
	}
	for _, c := range converted {
		from := origins[c.rounded]
		lost := slices.IndexFunc(from, func(s largeNumber) bool { return !arrived[s.digits] })
		if lost < 0 {
			continue
		}
		if other := slices.IndexFunc(from, func(s largeNumber) bool { return s.digits != from[lost].digits }); other >= 0 {
			return errors.Errorf("%s: %s cannot be converted exactly: it moves to another field through a float64, which cannot tell "+
				"it from %s; use the API version that the object is stored in, or have the provider's author make the field an int64 in both",
				from[lost].path, from[lost].digits, from[other].digits)
		}
		c.set(from[lost].digits)
	}
	return nil
}
