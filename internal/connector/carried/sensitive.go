package carried

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/redact"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// Secrets returns the sensitive fields that upjet does not know of.
func (f *Fields) Secrets() []Secret {
	return f.secrets
}

// HasSensitive reports whether the kind has any sensitive field.
func (f *Fields) HasSensitive() bool {
	return len(f.sensitive) > 0
}

// SensitiveTexts returns what no message may show of a state.
func (f *Fields) SensitiveTexts(state map[string]any) (texts []string) {
	for _, attribute := range f.sensitive {
		for p := range tfvalue.Places(state, f.block, attribute) {
			texts = append(texts, redact.TextsOf(f.FromState(p.Value(), p.Schema))...)
		}
	}
	return texts
}

// SecretAround reports whether a place is in a secret or has one below it. It returns
// the place without what may be a key of a secret map.
func (f *Fields) SecretAround(at object.Path) (shown object.Path, sensitive bool) {
	for i := range at {
		if slices.Contains(f.sensitive, at[:i+1].Attribute()) {
			return at[:i+1], true
		}
	}
	isBelow := func(attribute string) bool { return strings.HasPrefix(attribute, at.Attribute()+".") }
	return at, slices.ContainsFunc(f.sensitive, isBelow)
}

// Shown returns a place and its value for a message, unless they may be a secret's.
func (f *Fields) Shown(at object.Path, value string) (object.Path, string) {
	sharesTop := func(attribute string) bool {
		top, _, _ := strings.Cut(attribute, ".")
		return len(at) > 0 && top == at[0].Name()
	}
	if slices.ContainsFunc(f.sensitive, sharesTop) {
		return at[:1], "(sensitive)"
	}
	return at, value
}

// Publish returns the secrets of a state under the keys that upjet gives its own.
func (f *Fields) Publish(state map[string]any) (map[string][]byte, error) {
	texts, paths := map[string]any{}, map[string]string{}
	for _, s := range f.secrets {
		for p := range tfvalue.Places(state, f.block, s.Attribute) {
			v := tfvalue.Shown(f.FromState(p.Value(), p.Schema), p.Schema)
			if v == nil {
				continue
			}
			if !s.ByKeys {
				text, _ := json.Marshal(v) // It was decoded from JSON.
				v = string(text)
			}
			p.Path.Set(texts, v)
			paths[p.Path.String()] = ""
		}
	}
	return resource.GetSensitiveAttributes(texts, paths)
}
