// Package pipeline generates an upjet provider whose references are typed. It
// takes the place of upjet's package of the same name in cmd/generator/main.go:
//
//	import "github.com/typedref/typedref/pkg/pipeline"
//
//	pipeline.Run(config.GetProvider(), config.GetProviderNamespaced(), rootDir)
//
// It writes what upjet and angryjet would, and with WithCRDs what controller-gen
// would. It changes neither provider, and needs only go on PATH. Files that are
// already right are not rewritten, generated files that are no longer needed
// are removed, and a run that fails leaves the tree as it was. So does one whose
// new schema would break stored objects: see docs/maintaining/upgrade.md. A provider's own
// edits of the output go into a [Step].
package pipeline

import (
	"context"
	"fmt"
	"os"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/pkg/types/reference"
)

// Run generates the provider in rootDir. As in upjet, namespaced may be nil.
// On failure it prints every mistake and exits with status 1.
func Run(cluster, namespaced *config.Provider, rootDir string, opts ...Option) {
	if err := Generate(cluster, namespaced, rootDir, opts...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Generate is Run that returns its error. Mistakes in the configuration come as
// reference.Diagnostics.
func Generate(cluster, namespaced *config.Provider, rootDir string, opts ...Option) error {
	s := newSettings(cluster, namespaced, rootDir, opts)
	s.Warnings = s.output
	surveyFile := os.Getenv(generate.SurveyEnv)
	s.Survey = surveyFile != ""
	if os.Getenv(generate.MethodsEnv) != "" {
		return generateMethods(s)
	}
	result, err := generate.Run(context.Background(), s.Config)
	if err != nil {
		return err
	}
	generate.PrintRetypes(s.output, result.Plan)
	if file := os.Getenv(generate.NotesEnv); file != "" {
		fmt.Fprintln(s.output, result.Summary())
		return os.WriteFile(file, []byte(result.Notes), 0o600)
	}
	fmt.Fprintln(s.output, result.Notes+result.Summary())
	if s.Survey {
		return result.Survey.AppendTo(surveyFile)
	}
	return nil
}

// Render writes nothing, and returns what Generate would write, by
// slash-separated path below rootDir.
func Render(cluster, namespaced *config.Provider, rootDir string, opts ...Option) (map[string][]byte, error) {
	result, err := dryRun(newSettings(cluster, namespaced, rootDir, opts))
	return result.Files, err
}

// Check writes nothing, and returns the paths below rootDir that Generate would
// create, change or remove.
func Check(cluster, namespaced *config.Provider, rootDir string, opts ...Option) ([]string, error) {
	result, err := dryRun(newSettings(cluster, namespaced, rootDir, opts))
	var stale []string
	for _, c := range result.Changes {
		stale = append(stale, c.Name)
	}
	return stale, err
}

// Plan returns what Generate would do about the references. It reads rootDir
// for hand-written kinds and older versions. Mistakes are in the Plan, and the
// error is for a tree that cannot be read.
func Plan(cluster, namespaced *config.Provider, rootDir string, opts ...Option) (*reference.Plan, error) {
	return generate.Plan(newSettings(cluster, namespaced, rootDir, opts).Config)
}

func dryRun(s settings) (generate.Result, error) {
	s.DryRun = true
	return generate.Run(context.Background(), s.Config)
}
