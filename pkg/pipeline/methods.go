package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/generate"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/text/spell"
)

// generateMethods does angryjet's part alone: it writes methods and resolvers for the types as they are on disk,
// where a go:generate line may have changed them or added some since the generator ran.
func generateMethods(s settings) error {
	disk, err := tree.Open(s.Root)
	if err != nil {
		return err
	}
	s.DryRun, s.CRDs, s.Warnings, s.AfterAll = true, false, io.Discard, nil
	s.AfterTypes = append(s.AfterTypes, func(files map[string][]byte) error { return takeTypes(disk, files) })
	result, err := generate.Run(context.Background(), s.Config)
	if err != nil {
		return err
	}

	changes := slices.DeleteFunc(result.Changes, func(c tree.Change) bool { return !layout.IsMethodsFile(c.Name) })
	if err := disk.Apply(changes); err != nil {
		return err
	}
	fmt.Fprintf(s.output, "Methods and resolvers: %s changed.\n", spell.Count(len(changes), "file"))
	if s.Survey {
		return result.Survey.AppendTo(os.Getenv(generate.SurveyEnv))
	}
	return nil
}

// takeTypes puts the API packages on disk in the place of those that were just made.
func takeTypes(disk *tree.Tree, files map[string][]byte) error {
	isAPI := func(name string) bool { return strings.HasPrefix(name, layout.APIs+"/") && path.Ext(name) == ".go" }
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return isAPI(name) })
	for _, name := range disk.Names() {
		if !isAPI(name) || layout.IsMethodsFile(name) || path.Base(name) == layout.DeepCopyFile {
			continue
		}
		src, err := disk.Read(name)
		if err != nil {
			return err
		}
		if tree.IsGenerated(name, src) && !bytes.Contains(src, []byte("\n//go:build ignore\n")) {
			files[name] = src
		}
	}
	return nil
}
