package cli

import (
	"maps"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/template"
)

const mainName = "main.tf.json"

// A mainFile is the configuration that upjet has written, with its text as it is meant.
type mainFile struct {
	resourceType string
	requirements any
	settings     any
	// arguments has Terraform's own lifecycle and timeouts too.
	arguments map[string]any
}

func (w *workspace) readMain() error {
	written, err := w.read(mainName)
	if err != nil {
		return errors.Wrap(err, "cannot read Terraform's configuration")
	}
	tr := w.job.Resource
	byType, _ := written["resource"].(map[string]any)
	byName, _ := byType[tr.GetTerraformResourceType()].(map[string]any)
	arguments, found := byName[tr.GetName()].(map[string]any)
	if !found {
		return errors.Errorf("Terraform's configuration is not in %s, so its text cannot be kept from being evaluated: "+
			"have the provider's author use upjet's own WorkspaceStore", w.dir)
	}
	w.main = mainFile{
		resourceType: tr.GetTerraformResourceType(),
		requirements: written["terraform"],
		settings:     template.MapText(written["provider"], w.job.Escapes.SettingMeaning),
		arguments:    arguments,
	}
	if lifecycle, ok := arguments["lifecycle"].(map[string]any); ok && w.job.Escapes.Apply {
		arguments["lifecycle"] = template.MapText(lifecycle, template.Unescape)
	}
	return w.writeMain(arguments)
}

// writeMain quotes every text. With nil, it leaves the resource out, and Terraform reads
// and destroys it by its state alone: so no mistake in a spec can hold up a deletion.
func (w *workspace) writeMain(arguments map[string]any) error {
	file := map[string]any{"terraform": w.main.requirements, "provider": template.MapText(w.main.settings, template.Quote)}
	if arguments != nil {
		quoted := template.MapText(arguments, template.Quote).(map[string]any)
		// ignore_changes has paths, which are no templates, though a key in one has their escapes.
		quoted["lifecycle"] = template.MapText(arguments["lifecycle"], template.Escape)
		file["resource"] = map[string]any{w.main.resourceType: map[string]any{w.label: quoted}}
	}
	return errors.Wrap(w.write(mainName, file), "cannot write Terraform's configuration")
}

// with runs commands on other arguments than the object's.
func (w *workspace) with(arguments map[string]any, run func() error) error {
	if err := w.writeMain(arguments); err != nil {
		return err
	}
	runErr := run()
	if err := w.writeMain(w.main.arguments); err != nil {
		return err
	}
	return runErr
}

// unprotected returns some arguments with the object's lifecycle, but for its protection.
func (w *workspace) unprotected(arguments map[string]any) map[string]any {
	lifecycle, _ := w.main.arguments["lifecycle"].(map[string]any)
	lifecycle, arguments = maps.Clone(lifecycle), maps.Clone(arguments)
	delete(lifecycle, "prevent_destroy")
	arguments["lifecycle"] = lifecycle
	return arguments
}
