package apidocs

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	// These mean something anywhere in a line. An underscore inside a word does not.
	special = regexp.MustCompile("[\\\\`*\\[\\]<>|&~$]|\\b_+|_+\\b")
	// These do at its start.
	blockStart = regexp.MustCompile(`^(\d*)([-+#=.):])`)
)

// asText makes a plugin's words one line, which is the same in a table. Only their code spans stay Markdown.
func asText(text string) string {
	text = oneLine(text)
	var out strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(text, -1) {
		if strings.HasSuffix(text[:span[0]], "`") || strings.HasPrefix(text[span[1]:], "`") {
			continue // It is part of a fence.
		}
		out.WriteString(escape(text[done:span[0]]) + asCode(text[span[0]+1:span[1]-1]))
		done = span[1]
	}
	out.WriteString(escape(text[done:]))
	return blockStart.ReplaceAllString(out.String(), `$1\$2`)
}

// asCode leaves as plain text what would end the span, or the cell that it is in.
func asCode(text string) string {
	text = oneLine(text)
	if text == "" || strings.ContainsAny(text, "`|") {
		return escape(text)
	}
	return "`" + text + "`"
}

func escape(text string) string {
	return special.ReplaceAllStringFunc(text, func(found string) string { return `\` + strings.Join(strings.Split(found, ""), `\`) })
}

func oneLine(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, text)
	return strings.Join(strings.Fields(visible), " ")
}
