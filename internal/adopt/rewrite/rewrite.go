// Package rewrite moves a provider's Go source onto today's upjet and
// crossplane-runtime. It goes by syntax alone, since the code compiles only
// before and after the move, and its rules leave moved code as it is.
//
//   - v0.go takes upbound/upjet to crossplane/upjet v1.
//   - v1.go and stores.go take upjet v1 to v2.
//   - imports.go moves packages, and the names that changed with them.
//   - setup.go keeps controllers set up and conversion webhooks served.
//   - generator.go passes options to pipeline.Run.
package rewrite

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
)

// A Problem is something that the author has to mend. Line may be 0.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Result is what Module has made.
type Result struct {
	// Files has the files that changed. One that is to go is nil.
	Files tree.Files
	// Did says what was done to each hand-written file.
	Did map[string][]string
	// Generators are the files that call pipeline.Run.
	Generators []string
	// FromUpjet is set when that was upjet's.
	FromUpjet bool
	// ExternalNames has the resources that a table gives one.
	ExternalNames []string
	Problems      []Problem
}

const (
	moved      = "moved to today's packages and names"
	tookOurRun = "changed the import of pipeline"
)

// A rule makes one kind of edit.
type rule struct {
	did  string
	edit func(*source)
}

// Module rewrites the Go files and templates of a module.
func Module(modulePath string, origin Origin, files tree.Files) Result {
	r := Result{Files: tree.Files{}, Did: map[string][]string{}}
	bases := basePackages(modulePath, files)
	first := []rule{
		{moved, origin.renameUpjet()},
		{"stated the API group and the short name that were upjet's defaults", origin.keepNames},
		{"enabled the Beta flag of management policies in place of the Alpha one", promotePolicies(files)},
	}
	for dir, inDir := range files.ByDir() {
		var sources []*source
		for _, base := range slices.Sorted(maps.Keys(inDir)) {
			name := path.Join(dir, base)
			// A generator may import the API packages, so they must compile before it has run.
			// Any other generated file is about to be replaced.
			generated := tree.IsGenerated(name, inDir[base])
			if (generated || setupFile.MatchString(base) || base == "zz_main.go") &&
				layout.IsWritten(name) && !strings.HasPrefix(name, layout.APIs+"/") {
				continue
			}
			s, problem := open(name, inDir[base], generated)
			if problem != nil {
				r.Problems = append(r.Problems, *problem)
			} else {
				sources = append(sources, s)
			}
		}
		rules := slices.Concat(first, rulesFor(sources, bases[dir]))
		for _, s := range sources {
			r.rewrite(s, rules, files[s.name])
		}
	}
	slices.Sort(r.Generators)
	return r
}

// rulesFor reads one folder's files. The rules for v1 come first, since they
// know such a file by its imports.
func rulesFor(sources []*source, isBase bool) []rule {
	return []rule{
		{"removed external secret stores, which Crossplane v2 does not have", removeStores(sources)},
		{"passed the arguments that upjet v2 added", addArguments},
		{"made base packages relative, as upjet v2 has them", shortenBasePackages},
		{"used the cluster-scoped managed resource's interface", assertLegacy},
		{"named the usage kind of the ProviderConfig", nameUsage},
		{moved, renameFunctions},
		{moved, renameEmbedded(sources)},
		{moved, moveImports},
		{moved, moveMentions},
		{moved, moveWebhookBuilder},
		{moved, moveWatches},
		{moved, moveManagerOptions},
		{tookOurRun, usePipeline},
		{"added the functions that zz_setup.go now calls", completeSetup(sources, isBase)},
		{"served conversion webhooks from main, as controllers no longer do", serveWebhooks},
	}
}

func (r *Result) rewrite(s *source, rules []rule, original []byte) {
	var did []string
	for _, rule := range rules {
		edited, problem := s.apply(rule.edit)
		if problem != nil {
			r.Problems = append(r.Problems, *problem)
			return
		}
		if edited && !slices.Contains(did, rule.did) {
			did = append(did, rule.did)
		}
	}
	if s.generates(pipelinePath) {
		r.Generators = append(r.Generators, s.name)
		r.FromUpjet = r.FromUpjet || slices.Contains(did, tookOurRun)
	}
	if !strings.HasSuffix(s.name, "_test.go") {
		r.ExternalNames = append(r.ExternalNames, s.externalNames()...)
	}
	r.Problems = append(r.Problems, s.goneImports()...)
	if len(did) == 0 {
		return
	}
	if text := s.finish(); !bytes.Equal(text, original) {
		r.Files[s.name] = text
	}
	if !s.generated {
		r.Did[s.name] = did
	}
}
