// Package redact takes secrets out of messages, and leaves the rest as it is.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// Mask stands where a secret was.
const Mask = "(hidden)"

// A value that is shorter than these could be part of an ordinary word or number,
// as postgres is of postgresql_grant. It is hidden only where it stands alone.
const (
	distinctLength     = 6
	distinctWordLength = 12
)

var (
	colour = regexp.MustCompile(`(\x1b|\\u001b)\[[0-9;]*m`)
	// An escape ends in a letter or digit, and yet ends a word.
	escape = regexp.MustCompile(`(\\[nrt]|%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4})$`)
)

// A Set holds secrets. The zero Set is empty, and any is safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	values map[string]bool
}

// Add takes values to hide.
func (s *Set) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]bool{}
	}
	for _, v := range values {
		s.values[v] = true
	}
}

// TextsOf returns the strings and numbers of decoded JSON, for Add.
func TextsOf(v any) (texts []string) {
	for _, part := range object.Values(v) {
		if text, isText := part.(string); isText {
			texts = append(texts, text)
		} else if digits, isNumber := number.Text(part); isNumber {
			texts = append(texts, digits)
		}
	}
	return texts
}

// Text returns a message without colour codes, and with each secret masked.
func (s *Set) Text(message string) string {
	message = colour.ReplaceAllString(message, "")
	var spans []span
	for _, form := range s.forms() {
		spans = append(spans, find(message, form)...)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })

	var out strings.Builder
	done := 0
	for _, found := range spans {
		if found.start >= done {
			out.WriteString(message[done:found.start] + Mask)
		}
		done = max(done, found.end)
	}
	return out.String() + message[done:]
}

// Error returns err with its text masked. errors.As still finds what is inside.
func (s *Set) Error(err error) error {
	if err == nil {
		return nil
	}
	text := s.Text(err.Error())
	if text == err.Error() {
		return err
	}
	return masked{text: text, cause: err}
}

type masked struct {
	text  string
	cause error
}

func (m masked) Error() string { return m.text }
func (m masked) Unwrap() error { return m.cause }

// forms returns each secret as it is, and as a message would have encoded it.
func (s *Set) forms() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	forms := map[string]bool{}
	for whole := range s.values {
		for _, v := range []string{whole, strings.TrimSpace(whole)} {
			encoded := []string{v, goQuoted(v), jsonQuoted(v), url.QueryEscape(v), url.PathEscape(v)}
			if len(v) >= distinctLength {
				encoded = append(encoded, base64.RawStdEncoding.EncodeToString([]byte(v)), base64.RawURLEncoding.EncodeToString([]byte(v)))
			}
			for _, form := range encoded {
				// Terraform's log is JSON, and so quotes a message once more.
				forms[form], forms[goQuoted(form)], forms[jsonQuoted(form)] = true, true, true
			}
		}
	}
	return slices.Collect(maps.Keys(forms))
}

func goQuoted(v string) string {
	quoted := strconv.Quote(v)
	return quoted[1 : len(quoted)-1]
}

func jsonQuoted(v string) string {
	quoted, _ := json.Marshal(v) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

type span struct{ start, end int }

// find takes any white space for any other, since Terraform wraps its lines.
func find(message, secret string) (spans []span) {
	words := strings.Fields(secret)
	if len(words) == 0 {
		return nil
	}
	for from := 0; ; from++ {
		offset := strings.Index(message[from:], words[0])
		if offset < 0 {
			return spans
		}
		from += offset
		rest, ok := cutWords(message[from:], words)
		if ok && (isDistinct(secret) || standsAlone(message[:from], rest)) {
			spans = append(spans, span{from, len(message) - len(rest)})
		}
	}
}

func cutWords(text string, words []string) (rest string, ok bool) {
	for _, word := range words {
		text, ok = strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), word)
		if !ok {
			return "", false
		}
	}
	return text, true
}

func isDistinct(secret string) bool {
	isWord := !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(secret) >= distinctWordLength || (len(secret) >= distinctLength && !isWord)
}

func standsAlone(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	const longestEscape = len(`\u0000`)
	starts := !inWord(last) || escape.MatchString(before[max(0, len(before)-longestEscape):])
	return starts && !inWord(next)
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}
