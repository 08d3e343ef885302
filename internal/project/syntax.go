package project

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pkg/errors"
	"go.yaml.in/yaml/v3"
)

// onlyDocument refuses a second document, which would otherwise be ignored.
func onlyDocument(text []byte) (*yaml.Node, error) {
	if len(text) == 0 {
		return nil, errors.New("the file is empty: it needs prefix, module and resources. If you redirected output into it with >, " +
			"the shell emptied it before typedref could read it: restore it, and use `typedref suggest --write`")
	}

	var root *yaml.Node
	for doc, err := range documents(text) {
		if err != nil {
			return nil, err
		}
		if root != nil {
			return nil, errors.Errorf("line %d: a second YAML document: keep the config in one", doc.Line)
		}
		root = doc.Content[0]
	}
	if root == nil {
		return nil, errors.New("the file is empty: it needs prefix, module and resources")
	}
	return root, nil
}

// unquoted finds text that starts with one of YAML's own signs.
var unquoted = regexp.MustCompile(`(?:^|[\s{,])(join|format): +([,%@\x60*&\]}]|[-?:](?:\s|$)|[|>]\s*[^\s#]|[\[{]\s*$)`)

// explainSyntax names the line and the fix, where the library's error has the
// wrong line or none, or is about what the eye hardly sees.
func explainSyntax(err error, text []byte) string {
	for i, line := range strings.Split(string(text), "\n") {
		if cause := causeIn(strings.TrimLeft(line, " ")); cause != "" && strings.HasPrefix(err.Error(), "yaml: ") {
			return fmt.Sprintf("line %d %s", i+1, cause)
		}
	}
	return strings.TrimPrefix(err.Error(), "yaml: ")
}

func causeIn(line string) string {
	switch m := unquoted.FindStringSubmatch(line); {
	case !utf8.ValidString(line):
		return "is not UTF-8: save the file as UTF-8"
	case strings.HasPrefix(line, "#"):
	case strings.HasPrefix(line, "\t") && strings.TrimSpace(line) != "":
		return "is indented with a tab: use spaces"
	case strings.HasPrefix(line, "```"):
		return "is a Markdown fence: remove it"
	case strings.HasPrefix(line, "%YAML") && !strings.HasPrefix(line, "%YAML 1.1"):
		return "is a directive for another version of YAML: remove it"
	case strings.Contains(line, "\u00a0"):
		return "has a no-break space: use a plain one"
	case m != nil:
		return fmt.Sprintf("has a %s that starts with %c: put it in quotes", m[1], m[2][0])
	}
	return ""
}
