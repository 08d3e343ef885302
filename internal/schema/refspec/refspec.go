// Package refspec is the stored form of a reference's options.
//
// upjet's config.Reference is a closed struct, so the options travel in its
// Extractor, as a one-line Go call around JSON. upjet copies that into a marker
// on the generated field, where a frozen API version keeps it for good: keys
// may be added here, but never renamed or removed.
package refspec

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/pkg/errors"
)

const (
	prefix = "github.com/typedref/typedref/pkg/config.Options(`"
	suffix = "`)"
)

// Source says how a value is read from a target. Zero is its external name.
type Source struct {
	Attributes []string `json:"attributes,omitzero"`
	Format     *string  `json:"format,omitempty"`
	// Extractor is a call as upjet's config.Reference takes it.
	Extractor string `json:"extractor,omitempty"`
	// ConfigMap stands in for a target: the value is a key that users name.
	ConfigMap bool `json:"configMap,omitempty"`
}

// Choice is one of the kinds that a reference can point at.
type Choice struct {
	TerraformName string `json:"terraformName,omitempty"`
	Type          string `json:"type,omitempty"`
	// Name is what users write as the kind. The generator fills it in.
	Name string `json:"name,omitempty"`
	Source
	// Misplaced lists options given to the choice that belong to the field.
	Misplaced []string `json:"misplaced,omitempty"`
}

// Spec is everything about a reference that config.Reference has no field for.
type Spec struct {
	Source
	// AnyOf is nil for a reference to one kind.
	AnyOf       []Choice `json:"anyOf,omitzero"`
	Append      bool     `json:"append,omitempty"`
	Join        *string  `json:"join,omitempty"`
	KeepFloat64 bool     `json:"keepFloat64,omitempty"`
	Int64       bool     `json:"int64,omitempty"`
	WaitReady   bool     `json:"waitReady,omitempty"`
}

// Decode reads a Reference's Extractor, which may also be a plain extractor.
func Decode(extractor string) (Spec, error) {
	rest, ok := strings.CutPrefix(extractor, prefix)
	if !ok {
		return Spec{Source: Source{Extractor: extractor}}, nil
	}
	text, closed := strings.CutSuffix(rest, suffix)
	dec := json.NewDecoder(strings.NewReader(text))
	dec.DisallowUnknownFields()
	var s Spec
	if err := dec.Decode(&s); err != nil {
		return Spec{}, errors.Wrap(err, "cannot read the reference's options, which a newer typedref may have written")
	}
	if !closed || !json.Valid([]byte(text)) || strings.HasPrefix(s.Extractor, prefix) {
		return Spec{}, errors.Errorf("the reference's options are not one JSON object between %s and %s", prefix, suffix)
	}
	return s, nil
}

// Encode returns the Extractor for s: the plain one when s holds nothing else.
func (s Spec) Encode() string {
	if s.Attributes == nil && s.Format == nil && !s.ConfigMap && s.AnyOf == nil && len(s.FieldOptions()) == 0 {
		return s.Extractor
	}
	var raw strings.Builder
	enc := json.NewEncoder(&raw)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // Strings and bools always encode.
	return prefix + inert(strings.TrimSpace(raw.String())) + suffix
}

// Clone returns a copy that shares nothing with s.
func (s Spec) Clone() Spec {
	s.Source, s.Join, s.AnyOf = s.clone(), clonePointer(s.Join), slices.Clone(s.AnyOf)
	for i, c := range s.AnyOf {
		s.AnyOf[i].Source, s.AnyOf[i].Misplaced = c.clone(), slices.Clone(c.Misplaced)
	}
	return s
}

func (s Source) clone() Source {
	s.Attributes, s.Format = slices.Clone(s.Attributes), clonePointer(s.Format)
	return s
}

func clonePointer(text *string) *string {
	if text == nil {
		return nil
	}
	return new(*text)
}

// FieldOptions names the options of s that apply to the field as a whole.
func (s Spec) FieldOptions() []string {
	var names []string
	for _, o := range []struct {
		name string
		set  bool
	}{{"append", s.Append}, {"join", s.Join != nil}, {"keepFloat64", s.KeepFloat64}, {"int64", s.Int64}, {"waitReady", s.WaitReady}} {
		if o.set {
			names = append(names, o.name)
		}
	}
	return names
}

// inert escapes what could end a raw string or a comment, or is illegal in Go
// source. All of it can occur only inside JSON strings.
func inert(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r != '`' && r != '*' && r < 0x7f {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
