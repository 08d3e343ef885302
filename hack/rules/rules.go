//go:build ruleguard

// Package gorules has the rules of style that golangci-lint has no linter for.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

// An initializer may declare what its condition asks about. Any other work there is easy to miss.
func hiddenWork(m dsl.Matcher) {
	m.Match(
		`if $work; $_ { $*_ }`,
		`if $work; $_ { $*_ } else { $*_ }`,
		`if $work; $_ { $*_ } else if $*_ { $*_ }`,
		`switch $work; { $*_ }`,
		`switch $work; $_ { $*_ }`,
		`for $work; $_; $_ { $*_ }`,
	).
		Where(!m["work"].Text.Matches(`^\w+(, \w+)* := `)).
		At(m["work"]).
		Report("work is hidden in an initializer: give it a line of its own")
}
