package discover

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/text/spell"
)

const (
	// maxProblems stops input that is wrong all through, and early.
	maxProblems = 20

	// incomplete is no Kubernetes object, so kubectl fails on it. It repeats no
	// error, since a provider's diagnostics are not fit to be committed.
	incomplete = "---\nincomplete: discovery failed, so objects are missing here; fix the errors that it printed and run it again\n"
)

// Write prints each manifest to out as it arrives, and warnings and a summary
// to notes. It goes on after an error and returns them all, a line each. The
// output then ends in a document that kubectl refuses.
func Write(out, notes io.Writer, results iter.Seq2[Result, error]) error {
	var found problems
	written, warned := 0, 0
	for r, err := range results {
		for _, w := range r.Warnings {
			fmt.Fprintln(notes, "warning:", printable(w))
			warned++
		}
		var document []byte
		if err == nil && r.Manifest != nil {
			document, err = encode(r.Manifest)
		}
		if err == nil && document != nil {
			if _, err := out.Write(document); err != nil {
				return errors.Wrap(err, "cannot write the manifests")
			}
			written++
		}
		if err != nil && !found.add(err) {
			break
		}
	}

	summary := "Discovered " + spell.Count(written, "object")
	if warned > 0 {
		summary += ", with " + spell.Count(warned, "warning")
	}
	switch {
	case len(found) > 0:
		_, _ = io.WriteString(out, incomplete) // The errors below matter more.
		return append(found, problem{err: errors.Errorf("the output is incomplete: it has %s", spell.Count(written, "manifest"))})
	case written == 0:
		fmt.Fprintln(notes, "No objects were found, so there are no manifests.")
		return nil
	}
	if _, err := fmt.Fprintf(out, "# %s.\n", summary); err != nil {
		return errors.Wrap(err, "cannot write the manifests")
	}
	fmt.Fprintf(notes, "%s.\n", summary)
	return nil
}

type problem struct {
	err     error
	cause   string
	repeats int
}

type problems []problem

// add counts an error under an earlier one of the same cause, so that one
// mistake takes one line however many objects it hits. It reports whether
// there is room for more.
func (ps *problems) add(err error) bool {
	cause := err.Error()
	if at := (*LineError)(nil); errors.As(err, &at) && at.Repeats {
		cause = at.Err.Error()
	}
	for i := range *ps {
		if (*ps)[i].cause == cause {
			(*ps)[i].repeats++
			return true
		}
	}
	*ps = append(*ps, problem{err: err, cause: cause})
	if len(*ps) == maxProblems {
		*ps = append(*ps, problem{err: errors.Errorf("stopped after %d errors", maxProblems)})
	}
	return len(*ps) < maxProblems
}

func (ps problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = printable(p.err.Error())
		if p.repeats > 0 {
			lines[i] += fmt.Sprintf(" (and %s)", spell.Count(p.repeats, "more result"))
		}
	}
	return strings.Join(lines, "\n")
}

func (ps problems) Unwrap() []error {
	errs := make([]error, len(ps))
	for i, p := range ps {
		errs[i] = p.err
	}
	return errs
}

// A LineError is an error about one line of the input.
type LineError struct {
	Line int
	Err  error
	// Repeats is set when other lines with the same error need only be counted.
	Repeats bool
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Diagnostic returns a provider's or Terraform's diagnostic as one line.
func Diagnostic(about, summary, detail string) string {
	text := cmp.Or(summary, "no summary was given")
	if detail != "" {
		text += ": " + detail
	}
	if about != "" {
		text = about + ": " + text
	}
	return strings.Join(strings.Fields(text), " ")
}

// printable keeps the input's text from acting on a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
