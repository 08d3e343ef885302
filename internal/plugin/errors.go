package plugin

import (
	"fmt"
	"strings"

	"github.com/typedref/typedref/internal/object"
)

// A Fault is the failure of a process, as opposed to its answer about one object.
type Fault struct {
	Kind FaultKind
	Text string
}

// A FaultKind says what became of the process.
type FaultKind int

// The kinds of fault.
const (
	NotStarted FaultKind = iota
	Rejected
	Crashed
	Hung
)

func (f Fault) Error() string {
	return f.Text
}

func fault(kind FaultKind, format string, args ...any) Fault {
	return Fault{kind, fmt.Sprintf(format, args...)}
}

// An UnansweredError is that of a write which may have reached the vendor.
type UnansweredError struct {
	error
}

func (e UnansweredError) Unwrap() error { return e.error }

// A Diagnostic is one error that a plugin reports.
type Diagnostic struct {
	Summary, Detail string
	// Path is empty unless it is about one field.
	Path object.Path
}

// Diagnostics are all the errors of one answer.
type Diagnostics []Diagnostic

func (all Diagnostics) Error() string {
	texts := make([]string, len(all))
	for i, d := range all {
		// The names alone, since a key may be part of a secret.
		for _, part := range []string{d.Path.Attribute(), d.Summary, d.Detail} {
			if part := strings.TrimSpace(part); part != "" {
				texts[i] += ": " + part
			}
		}
		texts[i] = strings.TrimPrefix(texts[i], ": ")
	}
	return strings.Join(texts, "; ")
}

// diagnosticsOf returns nil for an answer that has only warnings.
func diagnosticsOf(answer message) error {
	var all Diagnostics
	for _, d := range answer.list("diagnostics") {
		if d.enum("severity") != "WARNING" {
			all = append(all, Diagnostic{Summary: d.get("summary").String(), Detail: d.get("detail").String(), Path: pathOf(d.part("attribute"))})
		}
	}
	if all == nil {
		return nil
	}
	return all
}

func pathOf(m message) (at object.Path) {
	for _, step := range m.list("steps") {
		switch {
		case step.has("attribute_name"):
			at = append(at, object.Field(step.get("attribute_name").String()))
		case step.has("element_key_string"):
			at = append(at, object.Key(step.get("element_key_string").String()))
		case step.has("element_key_int"):
			at = append(at, object.Index(max(0, int(step.get("element_key_int").Int()))))
		}
	}
	return at
}
