package cli

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

const stateFile = "terraform.tfstate"

// prepare edits the state file for Terraform's next run. Terraform and its providers read
// a quoted number as that number, and two things need one. An SDKv2 provider binary decodes
// its prior state through float64, so it would read from the vendor with rounded values and
// plan a change for ever. And upjet accepts only a string as id. more may be nil.
func (w *workspace) prepare(more func(attributes map[string]any) (changed bool)) error {
	state, _ := w.read(stateFile) // upjet reports a broken file.
	attrs, instance, job := attributesOf(state), instanceOf(state), w.job
	if attrs == nil {
		return nil
	}
	changed := false

	// Terraform always writes this key, and upjet never does.
	const mark = "sensitive_attributes"
	if !job.Carried.IsEmpty() && instance[mark] == nil {
		job.Carried.TypeState(attrs, job.Secrets.Holds)
		instance[mark], changed = []any{}, true
	}
	if more != nil && more(attrs) {
		changed = true
	}
	if job.Numbers && tfvalue.QuoteLarge(attrs) {
		changed, w.holdsLarge = true, true
	}
	if job.IDToString(attrs) {
		changed = true
	}
	if resource := first(state["resources"]); resource["name"] != w.label {
		resource["name"], changed = w.label, true
	}
	if instance["status"] != nil {
		// A creation that failed halfway is tainted, and so would need a replacement for ever.
		delete(instance, "status")
		changed = true
	}
	if job.IsUnnamed(attrs["id"]) {
		state["resources"], changed = []any{}, true
	}
	if !changed {
		return nil
	}
	return errors.Wrap(w.write(stateFile, state), "cannot write Terraform's state")
}

// unquote is for a number that prepare has quoted, and that Terraform had no cause to rewrite.
func (w *workspace) unquote(text string) (json.Number, bool) {
	isQuoted := number.IsInteger(text)
	w.holdsLarge = w.holdsLarge || isQuoted
	return json.Number(text), isQuoted
}

// write replaces a file in one step: the state may be the only record of the id.
func (w *workspace) write(name string, content map[string]any) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	next := filepath.Join(w.dir, name+".next")
	if err := os.WriteFile(next, data, 0o600); err != nil {
		return err
	}
	return os.Rename(next, filepath.Join(w.dir, name))
}

// read returns nil for a file that is not there.
func (w *workspace) read(name string) (map[string]any, error) {
	data, err := os.ReadFile(filepath.Join(w.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return number.Decode[map[string]any](data)
}

func (w *workspace) State() (map[string]any, error) {
	state, err := w.read(stateFile)
	return attributesOf(state), err
}

func (w *workspace) KnownAbsent() bool {
	state, _ := w.read(stateFile) // upjet reports a broken file.
	return state != nil && attributesOf(state) == nil
}

// attributesOf returns those of a state's one resource, or nil.
func attributesOf(state map[string]any) map[string]any {
	attrs, _ := instanceOf(state)["attributes"].(map[string]any)
	return attrs
}

func instanceOf(state map[string]any) map[string]any {
	return first(first(state["resources"])["instances"])
}

func first(v any) map[string]any {
	list, _ := v.([]any)
	if len(list) == 0 {
		return nil
	}
	element, _ := list[0].(map[string]any)
	return element
}
