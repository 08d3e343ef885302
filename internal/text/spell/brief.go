package spell

import (
	"encoding/json"
	"fmt"
	"strings"
)

const shownLetters = 80

// Brief prints decoded JSON for a message.
func Brief(v any) string {
	return cut(letters(v), 0)
}

// Apart is Brief for two values. If they start alike for too long, it shows where they part.
func Apart(a, b any) (string, string) {
	const context = 20
	first, second := letters(a), letters(b)
	alike := 0
	for alike < min(len(first), len(second)) && first[alike] == second[alike] {
		alike++
	}
	if alike < shownLetters {
		return cut(first, 0), cut(second, 0)
	}
	return cut(first, alike-context), cut(second, alike-context)
}

func letters(v any) []rune {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // It was decoded from JSON.
	return []rune(strings.TrimSpace(text.String()))
}

func cut(all []rune, from int) string {
	to := min(len(all), from+shownLetters)
	text := string(all[from:to])
	if from > 0 {
		text = "…" + text
	}
	if to < len(all) {
		text += "…"
	}
	return text
}

// Few keeps a long list from making a message as long as itself.
func Few(items []string) []string {
	const shown = 5
	if len(items) <= shown {
		return items
	}
	return append(items[:shown:shown], fmt.Sprintf("and %d more", len(items)-shown))
}
