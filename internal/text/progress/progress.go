// Package progress shows what a slow command is doing, and what to do after it.
//
//	line := progress.On(os.Stderr)
//	defer line.End()
//	line.Step("Compiling")
//	fmt.Fprintln(line, "a warning, which stays")
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const erase = "\r\x1b[K"

// A Line is the last one of a terminal, which names the current step and how long that has taken.
// Anywhere else it shows nothing. Its methods may be called at once.
type Line struct {
	out io.Writer
	// width is nil unless out is a terminal.
	width func() int

	mu    sync.Mutex
	step  string
	since time.Time
	tick  *time.Timer
}

// On returns the line of a stream.
func On(out io.Writer) *Line {
	file, isFile := out.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return &Line{out: out}
	}
	return &Line{out: out, width: func() int {
		width, _, _ := term.GetSize(int(file.Fd())) // It is 0 if unknown.
		return width
	}}
}

// Step replaces the last one.
func (l *Line) Step(format string, args ...any) {
	if l.width == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step, l.since = fmt.Sprintf(format, args...), time.Now()
	l.draw()
}

// Generating is a step of the generator, in the form of its option Progress.
func (l *Line) Generating(stage string, done, total int) {
	l.Step("Generating %s: %d/%d", stage, done, total)
}

// End erases the line, until the next step.
func (l *Line) End() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hide()
	l.step = ""
}

// Write prints text that stays. The line comes back below it, once the text has ended its own.
func (l *Line) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hide()
	n, err := l.out.Write(text)
	if strings.HasSuffix(string(text), "\n") {
		l.draw()
	}
	return n, err
}

func (l *Line) hide() {
	if l.tick != nil {
		l.tick.Stop()
		l.tick = nil
		fmt.Fprint(l.out, erase)
	}
}

func (l *Line) draw() {
	if l.step == "" {
		return
	}
	text := []rune(l.step)
	if taken := time.Since(l.since).Truncate(time.Second); taken > 0 {
		text = []rune(fmt.Sprintf("%s (%s)", l.step, taken))
	}
	if width := l.width(); width > 0 && len(text) >= width {
		text = text[:width-1] // A line that wraps cannot be erased.
	}
	fmt.Fprint(l.out, erase, string(text))

	if l.tick != nil {
		l.tick.Stop()
	}
	l.tick = time.AfterFunc(time.Second, l.redraw)
}

func (l *Line) redraw() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tick != nil {
		l.draw()
	}
}
