package plugin

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/typedref/typedref/internal/text/spell"
)

// An output holds a little of a process's standard error: its start, or else a panic's.
type output struct {
	mu       sync.Mutex
	text     []byte
	panicked bool
}

// Write gets a line at a time.
func (o *output) Write(line []byte) (int, error) {
	const limit = 16 << 10
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.panicked && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
		o.text, o.panicked = nil, true
	}
	o.text = append(o.text, line[:min(len(line), limit-len(o.text))]...)
	return len(line), nil
}

// whyNotStarted may quote the process, which has been given no secret yet.
func (o *output) whyNotStarted(err error) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	why, _, _ := strings.Cut(err.Error(), "\n")
	if strings.HasPrefix(why, "Unrecognized remote plugin message") {
		why = "it does not answer the handshake"
	}
	if said := strings.TrimSpace(string(o.text)); said != "" {
		why += ", and says " + spell.Brief(said)
	}
	return why
}

var frame = regexp.MustCompile(`(?m)^([\w./%*()\[\]-]+)\([^()\n]*\)\n\t`)

// panicPlace returns the function that panicked, or "". A panic's own text could have any object's secret.
func (o *output) panicPlace() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.panicked {
		return ""
	}
	for _, m := range frame.FindAllSubmatch(o.text, -1) {
		if name := string(m[1]); name != "panic" && !strings.HasPrefix(name, "runtime.") {
			return name
		}
	}
	return ""
}
