package adopt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/adopt/rewrite"
	"github.com/typedref/typedref/internal/repo/program"
	"github.com/typedref/typedref/internal/repo/tree"
)

var (
	docsFlag     = regexp.MustCompile(`\s(?:-r|--repo)[ =]"?([^\s"]+)`)
	makeVariable = regexp.MustCompile(`(?m)^\x{feff}?(?:export +)?(\w+) *[?:]?= *([^#\r\n]*)`)
	makeUse      = regexp.MustCompile(`\$[({](\w+)[)}]`)
)

func isScraper(d rewrite.Directive) bool {
	return strings.Contains(d.Command, upjetV2+"/cmd/scraper")
}

// makeVariables returns those that a Makefile plainly sets. The environment wins, as it does over ?=.
func makeVariables(makefile []byte) map[string]string {
	values := map[string]string{}
	for _, match := range makeVariable.FindAllStringSubmatch(string(makefile), -1) {
		value := makeUse.ReplaceAllStringFunc(strings.TrimSpace(match[2]), func(use string) string { return values[use[2:len(use)-1]] })
		if fromEnv, isSet := os.LookupEnv(match[1]); isSet {
			value = fromEnv
		}
		values[match[1]] = value
	}
	return values
}

// scrape runs today's scraper, which reads the same docs otherwise than an older one. Left out, it would
// change the descriptions at the next `make generate`. Without the docs, the committed output serves, with a note.
func (s *scratch) scrape(ctx context.Context, origin string, m *move) error {
	for _, step := range m.scrapers {
		variables, env := makeVariables(m.files["Makefile"]), []string{}
		expanded := os.Expand(step.Command, func(name string) string {
			value, inMakefile := variables[name]
			if !inMakefile {
				value = os.Getenv(name)
			}
			env = append(env, name+"="+value)
			return value
		})
		dir := "."
		if match := docsFlag.FindStringSubmatch(expanded); match != nil {
			dir = filepath.FromSlash(fromRoot(step, match[1]))
		}
		remove, err := s.placeDocs(ctx, origin, dir, variables)
		if err != nil {
			reason, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), s.temp, ""), "\n")
			m.notes = append(m.notes, fmt.Sprintf("the scraper was not run, for want of the Terraform provider's docs (%s): "+
				"run `make generate` before you commit, since today's scraper may write other descriptions", reason))
			continue
		}
		m.problems, err = s.run(ctx, step, env)
		remove()
		if err != nil || len(m.problems) > 0 {
			return err
		}
	}
	return nil
}

// placeDocs takes the docs from the provider's folder, or else gets them as the template's `make pull-docs` does.
func (s *scratch) placeDocs(ctx context.Context, origin, dir string, variables map[string]string) (remove func(), err error) {
	if !filepath.IsLocal(dir) || dir == "." {
		return nil, errors.New("its -r names no folder of the provider")
	}
	place, from := filepath.Join(s.root, dir), filepath.Join(origin, dir)
	if isFolder(place) {
		return func() {}, nil
	}
	if !isFolder(from) {
		from, err = s.cloneDocs(ctx, variables)
		if err != nil {
			return nil, errors.Wrapf(err, "there is no %s", filepath.ToSlash(dir))
		}
	}
	docs, err := tree.ReadAll(from, func(string, bool) bool { return false })
	if err == nil {
		err = tree.Write(place, docs)
	}
	return func() { _ = os.RemoveAll(place) }, err // It is in our own temporary folder.
}

func (s *scratch) cloneDocs(ctx context.Context, variables map[string]string) (dir string, err error) {
	repo, version, docs := variables["TERRAFORM_PROVIDER_REPO"], variables["TERRAFORM_PROVIDER_VERSION"], variables["TERRAFORM_DOCS_PATH"]
	if slices.Contains([]string{repo, version}, "") || !filepath.IsLocal(docs) {
		return "", errors.New("the Makefile does not say where to get it")
	}
	clone, err := os.MkdirTemp(s.temp, "docs-")
	if err != nil {
		return "", err
	}
	s.progress("Getting the docs from %s", repo)
	for _, args := range [][]string{
		{"clone", "--quiet", "--depth=1", "--filter=blob:none", "--sparse", "--branch=v" + version, "--", repo, "."},
		{"sparse-checkout", "set", "--", docs},
	} {
		if _, err := program.Run(ctx, clone, []string{"GIT_TERMINAL_PROMPT=0"}, "git", args...); err != nil {
			return "", errors.Errorf("v%s of %s cannot be cloned", version, repo)
		}
	}
	dir = filepath.Join(clone, docs)
	if !isFolder(dir) {
		return "", errors.Errorf("%s has no %s", repo, docs)
	}
	return dir, nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
