package connector

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

// UseNumericIDInSchema calls UseNumericID if the hook is on and the schema's id is a number.
func (j *Job) UseNumericIDInSchema() {
	r := j.Config.TerraformResource
	if j.NumericID && r != nil && r.Schema["id"] != nil && tfschema.IsNumber(r.Schema["id"].Type) {
		j.UseNumericID(func() string { return "" })
	}
}

// IsUnnamed reports whether an id is upjet's stand-in for a resource yet to be created, and not to be read:
// "" is not a number, or would go to the vendor as an ID.
func (j *Job) IsUnnamed(id any) bool {
	return id == "" && (j.numericID || j.Deleting || fieldspec.UnnamedIsAbsent(j.Config))
}

// UseNumericID makes the resource's id a decimal string wherever upjet handles
// it. Terraform reads such a string as a number. missing gives the id of a
// resource that has none yet.
func (j *Job) UseNumericID(missing func() string) {
	j.numericID = true
	get := j.Config.ExternalName.GetIDFn
	j.Config.ExternalName.GetIDFn = func(ctx context.Context, name string, parameters, setup map[string]any) (string, error) {
		id, err := get(ctx, name, parameters, setup)
		switch {
		case err != nil || number.IsInteger(id):
			return id, err
		case id == "" || j.Deleting:
			return missing(), nil
		}
		return "", errors.Errorf("id: %q is not a whole number, and the id of %s is one; "+
			"set the annotation crossplane.io/external-name to the vendor's ID, or remove it to create a new resource", id, j.Config.Name)
	}
}

// IDToString does that to a state, if UseNumericID has been called. It reports whether there was a number.
func (j *Job) IDToString(state map[string]any) (changed bool) {
	text, isNumber := number.Text(state["id"])
	if !j.numericID || !isNumber {
		return false
	}
	state["id"] = text
	return true
}

// LateInitState encodes a status for late initialization. A numeric id is text in status, and a number in a spec.
func (j *Job) LateInitState(status map[string]any) json.RawMessage {
	if id, isText := status["id"].(string); isText && j.numericID && j.Traits.IDIsArgument {
		status = maps.Clone(status)
		status["id"] = json.Number(id)
	}
	encoded, _ := json.Marshal(status) // It was decoded from JSON.
	return encoded
}
