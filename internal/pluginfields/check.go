package pluginfields

import (
	"fmt"
	"strings"

	"github.com/typedref/typedref/internal/definition"
	"github.com/typedref/typedref/internal/project"
	"github.com/typedref/typedref/internal/schema/tfschema"
	"github.com/typedref/typedref/pkg/types/reference"
)

// Check warns of each open choice, and finds the keys that cannot have their effect.
// plan is that of the project's Settings.
func Check(p *project.Project, plan *reference.Plan) (found reference.Diagnostics) {
	report := func(severity reference.Severity, path, message string) {
		found = append(found, reference.Diagnostic{Severity: severity, Resource: definition.SettingsName, Path: path, Message: message})
	}
	b := newBlock(p.Config, p.Settings, plan)

	// A setting gets one warning, since YAML allows it one entry.
	open := map[string][]Choice{}
	for _, c := range b.open() {
		open[c.Path] = append(open[c.Path], c)
	}
	for path, choices := range open {
		report(reference.Warning, path, b.advice(path, choices))
	}

	for path, f := range b.fields {
		switch outer := b.crdField(path); {
		case f.IsClusterOnly() && outer != path:
			report(reference.Error, path, fmt.Sprintf("the CRD has no such field inside %s: set clusterOnly on that", outer))
		case f.KeepPlain && (!b.isSensitive(path) || !b.canKeepPlain(path)):
			report(reference.Error, path, "keepPlain is for a sensitive string, or a list, set or map of strings: remove it")
		case f.IsClusterOnly() && b.namespaced && tfschema.AlwaysRequired(b.schema, path):
			report(reference.Warning, path, "it is required and clusterOnly, so no namespace can have a ProviderConfig of its own: "+
				"use a ClusterProviderConfig, or set clusterOnly to false")
		}
	}
	return found
}

func (b block) advice(path string, choices []Choice) string {
	var harms, keys []string
	var caution string
	for _, c := range choices {
		keys = append(keys, string(c.Key)+": true")
		if c.Key == ClusterOnly {
			harms = append(harms, "it "+c.Reason+", and any namespace's ProviderConfig can set it")
			continue
		}
		harms = append(harms, "it "+c.Reason+", and a ProviderConfig holds it as plain text")
		if b.canKeepPlain(path) {
			keys = append(keys, "keepPlain: true")
		} else {
			caution = ". Its plain field then leaves the CRD, and stored values are lost"
		}
	}

	edit := fmt.Sprintf("`%s: {%s}`", path, strings.Join(keys, ", "))
	if spelt, listed := b.spelt[path]; listed {
		edit = fmt.Sprintf("`%s` to %s", strings.Join(keys, ", "), spelt)
	}
	return fmt.Sprintf("%s: add %s under plugin.fields in %s, or say false there to leave it so%s",
		strings.Join(harms, "; "), edit, project.ConfigFile, caution)
}

func (b block) canKeepPlain(path string) bool {
	return b.crdField(path) == path && b.fields[path].Type == "" && tfschema.IsText(b.find(path))
}
