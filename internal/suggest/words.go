package suggest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gobuffalo/flect"
)

// words are the parts of a name, each singular and spelt out.
type words []string

// A lexicon splits names. It remembers each word, as flect is slow.
type lexicon map[string]string

func (l lexicon) split(name string) words {
	var out words
	for _, w := range strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' }) {
		if _, ok := l[w]; !ok {
			l[w] = spellOut(singular(w))
		}
		out = append(out, l[w])
	}
	return out
}

// firstSentence splits the part of a description that says what a field is.
func (l lexicon) firstSentence(text string) words {
	sentence, _, _ := strings.Cut(text, ". ")
	return l.split(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return '_'
	}, sentence))
}

func singular(word string) string {
	if word == "ids" || word == "ips" {
		return word[:2]
	}
	// Short words that end in s are mostly initials: dns, tls, nfs.
	if len(word) <= 3 || !strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ss") {
		return word
	}
	if one := flect.Singularize(word); one != word || strings.HasSuffix(word, "us") || strings.HasSuffix(word, "ias") {
		return one
	}
	return word[:len(word)-1]
}

func spellOut(word string) string {
	switch word {
	case "app":
		return "application"
	case "cert":
		return "certificate"
	case "config", "conf":
		return "configuration"
	case "db":
		return "database"
	case "env":
		return "environment"
	case "org":
		return "organization"
	case "repo":
		return "repository"
	}
	return word
}

// joined makes ssh_key and sshkey one name.
func (w words) joined() string { return strings.Join(w, "") }

func (w words) last() string {
	if len(w) == 0 {
		return ""
	}
	return w[len(w)-1]
}

func (w words) initials() string {
	var b strings.Builder
	for _, word := range w {
		b.WriteByte(word[0])
	}
	return b.String()
}

// trim drops the trailing words that drop accepts, but never the first.
func (w words) trim(drop func(string) bool) words {
	for len(w) > 1 && drop(w.last()) {
		w = w[:len(w)-1]
	}
	return w
}

// mentions reports whether word is one of w, or two neighbours run together.
func (w words) mentions(word string) bool {
	for i, first := range w {
		if rest, ok := strings.CutPrefix(word, first); ok && (rest == "" || i+1 < len(w) && rest == w[i+1]) {
			return true
		}
	}
	return false
}

// endsWith reports whether the last words of w spell tail.
func (w words) endsWith(tail words) bool {
	rest := tail.joined()
	for _, word := range slices.Backward(w) {
		var ok bool
		rest, ok = strings.CutSuffix(rest, word)
		if !ok || rest == "" {
			return ok
		}
	}
	return false
}

func (w words) sharedPrefix(other words) int {
	n := 0
	for n < len(w) && n < len(other) && w[n] == other[n] {
		n++
	}
	return n
}

func oneOf(word string, list ...string) bool { return slices.Contains(list, word) }

// isID reports whether a word names an identifier that the server assigns.
func isID(word string) bool { return oneOf(word, "id", "identifier", "uuid", "uid", "guid") }

// isLocator reports whether a word names an identifier with its scope in it.
func isLocator(word string) bool { return oneOf(word, "arn", "urn", "crn", "ocid", "href") }

// isLabel reports whether a word names an identifier that people choose, or
// one that is as often a plain value.
func isLabel(word string) bool {
	return oneOf(word, "name", "slug", "key", "url", "uri", "link", "email", "path", "fingerprint", "ref")
}

// isVague reports whether a word stands for anything that can be pointed at.
func isVague(word string) bool {
	return oneOf(word, "resource", "target", "source", "destination", "entity", "parent", "object", "principal", "member", "owner")
}

// isCollective reports whether a word names an owner that is not one person.
func isCollective(word string) bool {
	return oneOf(word, "team", "group", "organization", "account", "project", "tenant")
}

// isKin reports whether a word tells one resource from another of its kind.
func isKin(word string) bool {
	return oneOf(word, "parent", "child", "source", "base", "primary", "upstream", "peer", "fallback")
}

// isPadding reports whether a block's name says the same without the word.
func isPadding(word string) bool {
	return oneOf(word, "configuration", "setting", "option", "info", "detail", "reference",
		"specification", "parameter", "property", "destination", "target", "source", "action")
}

// isPlainValue reports whether a field that ends in the word, with no key after
// it, usually holds the thing itself and not the name of a resource.
func isPlainValue(word string) bool {
	return oneOf(word, "policy", "configuration", "setting", "type", "version", "name", "value", "key", "description", "status",
		"state", "region", "location", "zone", "path", "parameter", "attribute", "property", "label", "action", "permission",
		"protocol", "port", "method", "expression", "query", "filter", "schedule", "template", "document", "definition",
		"schema", "content", "message", "format", "mode", "scope", "pattern", "token", "secret", "field", "header",
		"source", "target", "destination", "resource", "endpoint", "address", "ip", "event", "metric", "rule", "option", "level", "range")
}

// isContainer reports whether a word only says that a field has several values.
func isContainer(word string) bool {
	return word == "list" || strings.Trim(word, "0123456789") == ""
}

func isVersion(word string) bool {
	return len(word) > 1 && word[0] == 'v' && strings.Trim(word[1:], "0123456789") == ""
}
