package exact

import (
	"slices"

	"github.com/typedref/typedref/internal/live/session"
	"github.com/typedref/typedref/internal/tfvalue"
)

// sendVerbatim keeps the CLI from reading a ConfigMap's text as a template. It uses the
// one function that upjet calls on the configuration and not on the state too.
func (c *connection) sendVerbatim() {
	texts, set := session.ResolvedTexts(c.resource), c.config.ExternalName.SetIdentifierArgumentFn
	if len(texts) == 0 || set == nil {
		return
	}
	c.config.ExternalName.SetIdentifierArgumentFn = func(parameters map[string]any, name string) {
		tfvalue.Map(parameters, func(v any) any {
			if text, ok := v.(string); ok && slices.Contains(texts, text) {
				return tfvalue.Escape(text)
			}
			return v
		})
		set(parameters, name)
	}
}
