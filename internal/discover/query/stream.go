// Package query reads what Terraform says about list resources: the stream of
// `terraform query -json`, and the list schemas of a schema file.
//
// The stream has one JSON message a line. Each list block sends list_start, its
// results and list_complete with their number; blocks run side by side. Nothing
// marks the end of the whole stream, so it counts as complete when it started
// a list and every list that it started has its full count.
package query

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/discover"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/text/spell"
	"github.com/typedref/typedref/internal/text/textio"
)

const (
	maxLineBytes = 16 << 20
	// defaultLimit is where Terraform stops, without a word, when a list block
	// sets no limit.
	defaultLimit = 100
	makeStream   = "make the input with `terraform query -json`"
)

type message struct {
	Type       string      `json:"type"`
	Level      string      `json:"@level"`
	Text       string      `json:"@message"`
	UI         string      `json:"ui"`
	Start      *event      `json:"list_start"`
	Found      *event      `json:"list_resource_found"`
	Complete   *event      `json:"list_complete"`
	Diagnostic *diagnostic `json:"diagnostic"`
}

type event struct {
	Address         string         `json:"address"`
	Resource        string         `json:"resource_type"`
	DisplayName     string         `json:"display_name"`
	Identity        map[string]any `json:"identity"`
	IdentityVersion *int64         `json:"identity_version"`
	State           map[string]any `json:"resource_object"`
	Total           *int           `json:"total"`
}

type diagnostic struct {
	Severity string `json:"severity"`
	Address  string `json:"address"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
}

// Read yields the stream's manifests as they arrive, and an error for all that
// is wrong with it or missing from it.
func Read(in io.Reader, schema project.Schema, b *discover.Builder) iter.Seq2[discover.Result, error] {
	return func(yield func(discover.Result, error) bool) {
		r := reader{schema: schema, builder: b, kinds: map[string]*kind{}, open: map[string]int{}}
		text := bufio.NewReader(textio.NewReader(in))
		var line []byte
		var readErr error
		for readErr == nil {
			r.line++
			line, readErr = readLine(text, line[:0])
			if readErr != nil && !errors.Is(readErr, io.EOF) {
				break
			}
			result, err := r.handle(line)
			if (err != nil || result.Manifest != nil || result.Warnings != nil) && !yield(result, err) {
				return
			}
		}
		for _, err := range r.finish(readErr) {
			if !yield(discover.Result{}, err) {
				return
			}
		}
	}
}

// readLine appends the next line. A Scanner would search a long one again after
// every read.
func readLine(in *bufio.Reader, line []byte) ([]byte, error) {
	for len(line) < maxLineBytes {
		part, err := in.ReadSlice('\n')
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
	return nil, bufio.ErrTooLong
}

type reader struct {
	schema  project.Schema
	builder *discover.Builder
	// kinds holds nil for a resource whose error has been reported.
	kinds map[string]*kind
	// open counts the results of each list that is not complete yet.
	open             map[string]int
	line             int
	listed, reported bool
}

type kind struct {
	*discover.Kind
	identityVersion *int64
}

func (r *reader) handle(line []byte) (discover.Result, error) {
	// Files that were joined keep their byte order marks.
	line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte("\uFEFF"))
	if len(line) == 0 {
		return discover.Result{}, nil
	}
	var result discover.Result
	m, err := parse(line)
	if err == nil {
		result, err = r.dispatch(m)
	}
	if err != nil {
		r.reported = true
		return result, &discover.LineError{Line: r.line, Err: err, Repeats: m.Found != nil}
	}
	return result, nil
}

func parse(line []byte) (message, error) {
	if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
		return message{}, errors.New("it is not UTF-8 text: save the stream as UTF-8, or as UTF-16 with a byte order mark")
	}
	var m message
	dec := json.NewDecoder(bytes.NewReader(line))
	dec.UseNumber()
	// The line stays out of the messages: it can hold sensitive values.
	err := dec.Decode(&m)
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return message{}, errors.New("malformed JSON: it is cut off or wrapped, and each message must be one whole line: " + makeStream)
	case errors.As(err, &mistyped) && mistyped.Field != "":
		return message{}, errors.Errorf("malformed message: %s has the wrong type: %s", mistyped.Field, makeStream)
	case err != nil && mistyped == nil:
		return message{}, errors.Errorf("malformed JSON (%v): %s", err, makeStream)
	case dec.InputOffset() < int64(len(line)):
		return message{}, errors.New("malformed JSON: text follows the message, and each must be on a line of its own: " + makeStream)
	case m.Type == "":
		return message{}, errors.New("malformed message: it has no type: " + makeStream)
	}
	return m, nil
}

func (r *reader) dispatch(m message) (result discover.Result, err error) {
	whole := func(e *event) bool { return e != nil && e.Address != "" && e.Resource != "" }
	switch {
	case m.Type == "version" && m.UI != "" && !strings.HasPrefix(m.UI, "1."):
		err = errors.Errorf("the stream is of version %q and this typedref reads version 1: upgrade typedref", m.UI)
	case m.Type == "list_start" && whole(m.Start):
		err = r.start(m.Start)
	case m.Type == "list_resource_found" && whole(m.Found):
		return r.found(m.Found)
	case m.Type == "list_complete" && whole(m.Complete) && m.Complete.Total != nil:
		return r.complete(m.Complete)
	case m.Type == "list_start", m.Type == "list_resource_found", m.Type == "list_complete":
		err = errors.Errorf("malformed message: %s lacks its address, resource_type or total: %s", m.Type, makeStream)
	case m.Diagnostic != nil && m.Diagnostic.Severity == "warning":
		result.Warnings = []string{m.Diagnostic.String()}
	case m.Diagnostic != nil:
		err = errors.New("Terraform reported an error: " + m.Diagnostic.String())
	case m.Level == "error":
		err = errors.New("Terraform reported an error: " + discover.Diagnostic("", m.Text, ""))
	}
	return result, err
}

func (d *diagnostic) String() string {
	return discover.Diagnostic(d.Address, d.Summary, d.Detail)
}

func (r *reader) start(e *event) error {
	n, again := r.open[e.Address]
	r.open[e.Address], r.listed = 0, true
	if again {
		return errors.Errorf("%s starts again, so its first run was cut off after %s: run the query again", e.Address, spell.Count(n, "result"))
	}
	_, err := r.kind(e.Resource)
	return err
}

func (r *reader) found(e *event) (discover.Result, error) {
	r.open[e.Address]++
	r.listed = true
	k, err := r.kind(e.Resource)
	if k == nil {
		return discover.Result{}, err
	}
	if k.identityVersion != nil && e.IdentityVersion != nil && *k.identityVersion != *e.IdentityVersion {
		return discover.Result{}, errors.Errorf("%s: the identity is of version %d and the schema describes version %d: "+
			"use the schema of the provider that ran the list",
			e.Resource, *e.IdentityVersion, *k.identityVersion)
	}
	manifest, err := k.Build(discover.Object{DisplayName: e.DisplayName, Identity: e.Identity, State: e.State})
	return discover.Result{Manifest: manifest}, err
}

func (r *reader) complete(e *event) (result discover.Result, err error) {
	n := r.open[e.Address]
	delete(r.open, e.Address)
	r.listed = true
	if n != *e.Total {
		return result, errors.Errorf("%s found %s and the stream holds %d: run the query again, and pass on all its lines",
			e.Address, spell.Count(*e.Total, "object"), n)
	}
	if n == defaultLimit {
		result.Warnings = []string{
			fmt.Sprintf("%s found exactly %d objects, which is Terraform's default limit, so there may be more: "+
				"set a higher limit in the list block", e.Address, n),
		}
	}
	_, err = r.kind(e.Resource)
	return result, err
}

// kind returns a resource's error only the first time.
func (r *reader) kind(resource string) (*kind, error) {
	if k, known := r.kinds[resource]; known {
		return k, nil
	}
	r.kinds[resource] = nil
	var identity struct {
		Version    *int64                  `json:"version"`
		Attributes discover.IdentitySchema `json:"attributes"`
	}
	if err := decodeSchema(r.schema.Identities[resource], &identity); err != nil {
		return nil, errors.Wrapf(err, "%s: cannot read its identity schema", resource)
	}
	k, err := r.builder.Kind(resource, identity.Attributes)
	if err != nil {
		return nil, err
	}
	r.kinds[resource] = &kind{Kind: k, identityVersion: identity.Version}
	return r.kinds[resource], nil
}

// finish returns what is missing once the input has ended.
func (r *reader) finish(readErr error) []error {
	var errs []error
	switch {
	case errors.Is(readErr, bufio.ErrTooLong):
		errs = append(errs, errors.Errorf("line %d: it is longer than the limit of %d MiB: leave include_resource off", r.line, maxLineBytes>>20))
	case !errors.Is(readErr, io.EOF):
		errs = append(errs, errors.Wrap(readErr, "cannot read the stream"))
	case !r.listed && !r.reported:
		errs = append(errs,
			errors.New("the stream holds no list, so it is cut off or no list block ran: check that `terraform query -json` succeeds"))
	}
	for _, address := range slices.Sorted(maps.Keys(r.open)) {
		errs = append(errs,
			errors.Errorf("%s is cut off: it has %s and no list_complete: run the query again", address, spell.Count(r.open[address], "result")))
	}
	return errs
}
