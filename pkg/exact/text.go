package exact

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/typedref/typedref/internal/connector/template"
	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/number"
)

// Nothing is evaluated. But in a provider that is configured in Go and runs on the CLI,
// users have always had to write ${ as $${ and %{ as %%{, so there those still mean that.

func (c *connection) hasEscapes() bool {
	return c.workspace != nil && !c.fromNew
}

// meaning returns what gives the text that a string of the spec stands for.
func (c *connection) meaning() func(string) string {
	resolved := sync.OnceValue(func() []string { return session.ResolvedTexts(c.resource) })
	return func(text string) string {
		meant := template.Unescape(text)
		if !c.hasEscapes() || meant == text || slices.Contains(resolved(), text) {
			return text
		}
		return meant
	}
}

// settingMeaning takes a setting that is not from a Secret to be from a ProviderConfig's manifest.
func (c *connection) settingMeaning(text string) string {
	if !c.hasEscapes() || c.credentials.hold(text) {
		return text
	}
	return template.Unescape(text)
}

func (c *connection) unescape(parameters map[string]any) {
	if c.hasEscapes() {
		maps.Copy(parameters, template.MapText(parameters, c.meaning()).(map[string]any))
	}
}

// asWritten returns a state with its text as a user would have to write it.
func (c *connection) asWritten(state []byte) []byte {
	if !c.hasEscapes() || template.Unescape(string(state)) == string(state) {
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
