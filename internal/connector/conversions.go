package connector

import (
	"context"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/connector/converge"
	"github.com/typedref/typedref/internal/object"
)

// A conversion edits a map in place, on its way in one direction.
type conversion struct {
	mode config.Mode
	edit func(map[string]any) error
}

func (c conversion) Convert(m map[string]any, _ *config.Resource, mode config.Mode) (map[string]any, error) {
	if mode != c.mode {
		return m, nil
	}
	return m, c.edit(m)
}

// wrapConfig makes upjet call back into the job. The author's conversions get exact
// numbers, and the steps around them get the CRD's shape.
func (j *Job) wrapConfig() {
	cfg, own := j.Config, authors{j}
	cfg.UseAsync = false
	cfg.TerraformConversions = slices.Concat(
		[]config.TerraformConversion{conversion{config.ToTerraform, j.readManifest}, conversion{config.FromTerraform, j.receive}},
		j.Carried.AuthorsConversions(cfg.TerraformConversions),
		[]config.TerraformConversion{conversion{config.ToTerraform, j.send}, conversion{config.FromTerraform, j.fit}},
	)

	name := &cfg.ExternalName
	name.SetIdentifierArgumentFn = own.identifier(name.SetIdentifierArgumentFn)
	name.GetIDFn = own.id(name.GetIDFn)
	name.GetImportIDFn = own.id(name.GetImportIDFn)
	name.GetExternalNameFn = own.externalName(name.GetExternalNameFn)
	cfg.Sensitive.AdditionalConnectionDetailsFn = j.withKeys(own.details(cfg.Sensitive.AdditionalConnectionDetailsFn))
	j.AfterID(j.Refusal.dropLarge)
}

// readManifest gives the parameters the meaning that the user wrote.
func (j *Job) readManifest(parameters map[string]any) error {
	if !j.converted {
		j.converted = true
		for _, zero := range converge.Zeros(j.Resource) {
			zero.At.Set(parameters, zero.Value)
		}
		spec := object.Root(j.Resource)
		spec.ForProvider().AddEmpties(parameters, object.InTerraform)
		if j.creating {
			// For a creation alone: upjet would not ignore a later change to such a field.
			spec.InitProvider().AddEmpties(parameters, object.InTerraform)
		}
		j.Escapes.unescape(parameters)
		j.referenced.Set(parameters)
	}
	j.Carried.HideFolded(parameters)
	return nil
}

func (j *Job) send(parameters map[string]any) error {
	j.Carried.Send(parameters, j.Refusal.Happened())
	if j.habits.Floats == nil {
		return nil
	}
	return j.Refusal.unlessDeleting(j.habits.Floats.Check(parameters))
}

func (j *Job) receive(state map[string]any) error {
	if j.Numbers {
		if err := j.inbound.Receive(state); err != nil {
			return err
		}
	}
	j.inbound.NoteUntyped(j.Carried.Receive(state))
	return nil
}

// fit gives a state the shape of status.
func (j *Job) fit(state map[string]any) error {
	j.Carried.ShowFolded(state)
	j.IDToString(state)
	if j.Numbers {
		j.inbound.Fit(state)
	}
	return nil
}

// Finally adds a last conversion, on the way to Terraform or from it.
func (j *Job) Finally(mode config.Mode, edit func(map[string]any) error) {
	j.Config.TerraformConversions = append(j.Config.TerraformConversions, conversion{mode, edit})
}

// AfterID adds a step at the last point where upjet shows the parameters.
func (j *Job) AfterID(edit func(parameters map[string]any)) {
	get := j.Config.ExternalName.GetIDFn
	j.Config.ExternalName.GetIDFn = func(ctx context.Context, name string, parameters, setup map[string]any) (string, error) {
		id, err := get(ctx, name, parameters, setup)
		edit(parameters)
		return id, err
	}
}
