package generate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pkg/errors"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/internal/generate/upgrade"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/pkg/types/reference"
)

// Crossplane fills in the service's name and the certificate, but only in a CRD
// that asks for a webhook.
const webhookConversion = `{"strategy":"Webhook",` +
	`"webhook":{"clientConfig":{"service":{"path":"/convert"}},"conversionReviewVersions":["v1"]}}`

// crdSpec is what conversion depends on.
type crdSpec struct {
	Conversion json.RawMessage
	Versions   []struct{}
}

func readCRD(name string, content []byte) (crdSpec, error) {
	var crd struct{ Spec crdSpec }
	err := yaml.Unmarshal(content, &crd)
	return crd.Spec, errors.Wrapf(err, "cannot read %s", name)
}

// withConversion edits the text, so that the rest stays as controller-gen has it.
func withConversion(crd []byte, conversion json.RawMessage) ([]byte, error) {
	spec, err := yaml.Marshal(map[string]map[string]json.RawMessage{"spec": {"conversion": conversion}})
	before, after, found := bytes.Cut(crd, []byte("\nspec:\n  "))
	if err != nil || !found {
		return nil, errors.New("its spec is not laid out as controller-gen lays it out")
	}
	return slices.Concat(before, []byte("\n"), spec, []byte("  "), after), nil
}

// AddConversionWebhooks is a Step for the CRDs that have several versions.
func AddConversionWebhooks(files map[string][]byte) error {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !layout.IsCRD(name) })
	if len(names) == 0 {
		return errors.New("there are no CRDs to add a conversion webhook to: pass WithCRDs, and give this step to AfterAll")
	}
	for _, name := range names {
		spec, err := readCRD(name, files[name])
		if err != nil {
			return err
		}
		if len(spec.Versions) > 1 && spec.Conversion == nil {
			files[name], err = withConversion(files[name], json.RawMessage(webhookConversion))
			if err != nil {
				return errors.Wrapf(err, "cannot add a conversion webhook to %s", name)
			}
		}
	}
	return nil
}

// keepConversions returns the CRDs that take spec.conversion over from the disk.
// Without it, an API server would hand out one version's fields as another's.
func keepConversions(disk *tree.Tree, files tree.Files) part {
	kept := part{files: tree.Files{}}
	for _, name := range disk.Names() {
		if !layout.IsCRD(name) || files[name] == nil {
			continue
		}
		old, _ := disk.Read(name) // Diff reports an error.
		if !bytes.Contains(old, []byte("conversion:")) || tree.SameText(old, files[name]) {
			continue
		}
		was, err := readCRD(name, old)
		now, _ := readCRD(name, files[name])
		switch {
		case now.Conversion != nil || (err == nil && was.Conversion == nil):
			continue
		case err == nil && len(now.Versions) == 1:
			err = errors.New("the kind has only one version")
		case err == nil:
			kept.files[name], err = withConversion(files[name], was.Conversion)
		}
		if err != nil {
			delete(kept.files, name)
			kept.diagnostics = append(kept.diagnostics, reference.Diagnostic{Severity: reference.Warning, Message: fmt.Sprintf(
				"%s loses its spec.conversion: %v; if it needs one, add it in a step of pipeline.AfterAll", name, err)})
		}
	}
	return kept
}

// askForWebhooks returns the CRDs that need a spec.conversion and have none. A whole provider serves the webhook by itself.
// Any other may add the stanza while it is packaged, so it gets one only with a new version.
func askForWebhooks(in input, made methodsPart) part {
	asked := part{files: tree.Files{}}
	for _, s := range in.scopes {
		for name, r := range s.Provider.Resources {
			if len(in.inv.frozenVersions(s, r)) == 0 {
				continue
			}
			dir := s.APIDir(r, r.Version)
			needs := made.differing[kindAt{dir, r.Kind}] || (in.isWhole() && !in.generatesConversion(r))
			_, isOld := slices.BinarySearch(in.disk.Names(), path.Join(dir, layout.KindFile(r.Kind, "types")))
			if !needs || (isOld && !in.isWhole()) {
				continue
			}
			asked = join(asked, askForWebhook(made.files, r.Kind+"."+layout.Group(s.Provider, r)))
			if !in.isWhole() {
				asked.diagnostics = append(asked.diagnostics, reference.Diagnostic{Severity: reference.Warning, Resource: name,
					Message: "its versions differ, so the provider's main must call SetupWebhookWithManager, " +
						"and its CRD must have the spec.conversion that pipeline.WithCRDs adds"})
			}
		}
	}
	return asked
}

func askForWebhook(files tree.Files, kind string) part {
	_, group, _ := strings.Cut(kind, ".")
	for name, content := range files {
		if !strings.HasPrefix(name, path.Join(layout.CRDs, group+"_")) || upgrade.KindOf(content) != kind {
			continue
		}
		crd := tree.Files{name: content}
		if err := AddConversionWebhooks(crd); err != nil {
			return failed("", err)
		}
		return part{files: crd}
	}
	return part{}
}
