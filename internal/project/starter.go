package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/pkg/types/reference"
)

// Starter returns a typedref.yaml with every resource of a schema, which passes
// plan as it is. A resource that cannot be generated is a comment that says why.
func Starter(s Schema, module, provider string) (string, error) {
	names := slices.Sorted(maps.Keys(s.Resources))
	if len(names) == 0 {
		return "", errors.Errorf("the provider %s has no resources", s.Address)
	}
	prefix, _, _ := strings.Cut(names[len(names)/2], "_")
	c := Config{Prefix: prefix, Module: module, Provider: provider, Scopes: []string{ScopeCluster}, Resources: map[string]Resource{}}
	for _, n := range names {
		c.Resources[n] = Resource{}
	}
	if problems := c.check(); len(problems) > 0 {
		return "", errors.New(strings.Join(problems, "\n"))
	}

	// Upjet's kind drops the word that became the group, and may then clash or
	// be a Go keyword. The whole name seldom does.
	_, problems := tryOut(c, s)
	for n := range problems {
		c.Resources[n] = Resource{Kind: name.NewFromSnake(strings.TrimPrefix(n, prefix+"_")).Camel}
	}
	p, problems := tryOut(c, s)

	var b strings.Builder
	fmt.Fprintf(&b, "prefix: %s\nmodule: %s\n", scalar(prefix), scalar(module))
	if provider != "" {
		fmt.Fprintf(&b, "provider: %s\n", scalar(provider))
	}
	b.WriteString("resources:\n")
	for _, n := range names {
		if why, ok := problems[n]; ok {
			fmt.Fprintf(&b, "  # %s is left out: %s\n", scalar(n), strings.Join(strings.FieldsFunc(why, isNotText), " "))
			continue
		}
		r := p.Cluster.Resources[n]
		fmt.Fprintf(&b, "  %s:\n    kind: %s\n    shortGroup: %s\n", scalar(n), scalar(r.Kind), scalar(r.ShortGroup))
	}
	return b.String(), nil
}

// tryOut returns the first error of each resource that has one.
func tryOut(c Config, s Schema) (*Project, map[string]string) {
	p, problems := New(c, s), map[string]string{}
	for _, d := range slices.Backward(reference.NewPlan(p.Cluster).With(p.Diagnostics...).Diagnostics()) {
		if d.Resource != "" {
			problems[d.Resource] = strings.TrimPrefix(d.Path+": "+d.Message, ": ")
		}
	}
	return p, problems
}

var plainScalar = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

func scalar(text string) string {
	if plainScalar.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	quoted, _ := json.Marshal(text) // A JSON string is a YAML string.
	return string(quoted)
}

func isNotText(r rune) bool {
	return r <= ' ' || r > '~'
}
