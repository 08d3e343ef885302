package connector

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/crossplane/upjet/v2/pkg/resource"

	"github.com/typedref/typedref/internal/connector/secrets"
	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/number"
)

// Escapes are the one exception to text being as it is written. In a provider that is
// configured in Go and runs on the CLI, users have always had to write ${ as $${ and
// %{ as %%{, so there those still mean that.
type Escapes struct {
	// Apply is set in such a provider.
	Apply bool

	resource resource.Terraformed
	setup    *secrets.Setup
}

// meaning returns what gives the text that a string of the spec stands for.
func (e Escapes) meaning() func(string) string {
	resolved := sync.OnceValue(func() []string { return session.ResolvedTexts(e.resource) })
	return func(text string) string {
		meant := template.Unescape(text)
		if !e.Apply || meant == text || slices.Contains(resolved(), text) {
			return text
		}
		return meant
	}
}

// SettingMeaning takes a setting that is not from a Secret to be from a ProviderConfig's manifest.
func (e Escapes) SettingMeaning(text string) string {
	if !e.Apply || e.setup.IsFromSecret(text) {
		return text
	}
	return template.Unescape(text)
}

func (e Escapes) unescape(parameters map[string]any) {
	if e.Apply {
		maps.Copy(parameters, template.MapText(parameters, e.meaning()).(map[string]any))
	}
}

// asWritten returns a state with its text as a user would have to write it.
func (e Escapes) asWritten(state []byte) []byte {
	if !e.Apply || template.Unescape(string(state)) == string(state) {
		return state
	}
	decoded, _ := number.Decode[any](state) // upjet has just encoded it.
	written, _ := json.Marshal(template.MapText(decoded, func(text string) string {
		if template.Unescape(text) == text {
			return text
		}
		return template.Escape(text)
	}))
	return written
}
