package progress

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// A Command is one for the reader to run.
type Command struct {
	Line string
	// Why may be empty.
	Why string
}

// Next ends a command's output with what to do, in a form that can be pasted into a shell.
func Next(out io.Writer, commands ...Command) {
	width := 0
	for _, c := range commands {
		if c.Why != "" {
			width = max(width, len(c.Line))
		}
	}

	fmt.Fprint(out, "\nNext:\n")
	for _, c := range commands {
		if c.Why == "" {
			fmt.Fprintf(out, "  %s\n", c.Line)
		} else {
			fmt.Fprintf(out, "  %-*s   # %s\n", width, c.Line, c.Why)
		}
	}
}

var plainWord = regexp.MustCompile(`^[\w./:@+-]+$`)

// Quote makes text one word of a shell.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
