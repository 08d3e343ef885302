// Package emit writes what angryjet would for one API package, from templates:
// the methodsets that crossplane-runtime's interfaces need, and the resolvers.
// It adds the conversions between API versions.
package emit

import (
	"bytes"
	"embed"
	"path"
	"text/template"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/repo/tree"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*.tmpl"))

// Input is one API package.
type Input struct {
	Source     *apisrc.Package
	ImportPath string
	Header     string
	// Locate finds a target kind by its package's import path.
	Locate func(pkg, kind string) Location
	// Follow and OrderDeletion are the provider's options.
	Follow, OrderDeletion bool
	// Conversions are those of its kinds that have older versions.
	Conversions []Conversion
}

// Location says how a target's Go type is found.
type Location struct {
	// Group is empty for a kind that must be imported.
	Group, Version string
	// Missing is set when the provider has no such kind.
	Missing bool
}

// Output is a package's files, yet to be formatted, and its managed kinds by name.
type Output struct {
	Files tree.Files
	Kinds map[string]Kind
	// Differing has the kinds whose generated conversion does more than copy.
	Differing []string
}

// Kind is what was written for one kind.
type Kind struct {
	// Resolved has the Go paths of its references below ForProvider, in order.
	Resolved []string
	// Appends is set when it has withAppended, and Tracked when a field at the
	// top of forProvider appends or is a map.
	Appends, Tracked bool
}

// Package generates a package's methodsets, conversions and resolvers.
func Package(in Input) (Output, error) {
	out := Output{Files: tree.Files{}, Kinds: map[string]Kind{}}
	if err := methodsets(in, out.Files); err != nil {
		return Output{}, err
	}
	if err := conversions(in, &out); err != nil {
		return Output{}, err
	}
	return out, resolvers(in, &out)
}

func render[T methodsData | resolversData | conversionsData](in Input, files tree.Files, base, templateName string, data T) error {
	var src bytes.Buffer
	if err := templates.ExecuteTemplate(&src, templateName, data); err != nil {
		return errors.Wrapf(err, "cannot render %s", base)
	}
	files[path.Join(in.Source.Dir, base)] = src.Bytes()
	return nil
}
