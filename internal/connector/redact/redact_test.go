package redact_test

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/redact"
)

func TestOnlySecretsAreHidden(t *testing.T) {
	var s redact.Set
	s.Add("postgres", "hunter2\n", `q"u\o<te`, "two long words", "12", "", " ", "a/b c&d")
	for message, want := range map[string]string{
		"postgresql_grant: the role postgres is busy":  "postgresql_grant: the role (hidden) is busy",
		"\x1b[31m\x1b[1mError:\x1b[0m postgres":        "Error: (hidden)",
		"xhunter2x, and aHVudGVyMg==":                  "x(hidden)x, and (hidden)==",
		`{"detail":"bad\npostgres"}`:                   `{"detail":"bad\n(hidden)"}`,
		`got "q\"u\\o<te"`:                             `got "(hidden)"`,
		`{"m":"got \"q\\\"u\\\\o\u003cte\""}`:          `{"m":"got \"(hidden)\""}`,
		"it has two long\n  words in it":               "it has (hidden) in it",
		"pin 12 of 1234, and 312":                      "pin (hidden) of 1234, and 312",
		"GET /?key=a%2Fb+c%26d&u=x%3Apostgres: denied": "GET /?key=(hidden)&u=x%3A(hidden): denied",
		"hunter2hunter2":                               "(hidden)(hidden)",
	} {
		if got := s.Text(message); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestAnErrorKeepsItsKindAndNotItsSecret(t *testing.T) {
	var s redact.Set
	s.Add("hunter2")
	err := errors.Wrap(s.Error(errors.Wrap(fs.ErrNotExist, "hunter2")), "outer")
	if got := fmt.Sprintf("%+v", errors.Cause(err)); got != "(hidden): file does not exist" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %s", got)
	}
}
