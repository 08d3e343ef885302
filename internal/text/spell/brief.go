package spell

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Brief prints decoded JSON for a message.
func Brief(v any) string {
	const shown = 80
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // It was decoded from JSON.

	letters := []rune(strings.TrimSpace(text.String()))
	if len(letters) > shown {
		return string(letters[:shown]) + "…"
	}
	return string(letters)
}

// Few keeps a long list from making a message as long as itself.
func Few(items []string) []string {
	const shown = 5
	if len(items) <= shown {
		return items
	}
	return append(items[:shown:shown], fmt.Sprintf("and %d more", len(items)-shown))
}
