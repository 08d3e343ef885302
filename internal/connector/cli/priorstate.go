package cli

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"os"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// Quoting the state file is not enough for a write. Within one apply or
// destroy, Terraform encodes the refreshed state again, without quotes, and has
// the provider decode that: an SDKv2 binary then deletes the neighbour's object,
// or plans a replacement. So for a resource whose state holds a large integer,
// the commands differ.

// planQuoted saves a plan for an apply, and quotes the plan's copy of the state.
func (w *workspace) planQuoted(run func(args ...string) ([]byte, error)) ([]byte, error) {
	out, err := run("plan", "-input=false", "-lock=false", "-json", "-out="+planFile)
	if err != nil {
		return out, err
	}
	err = errors.Wrap(quotePlan(w.planPath()),
		"cannot keep the state's integers of 2^53 and more exact, since Terraform's plan file cannot be edited; turn off plan encryption")
	if err != nil {
		return logLine(err), err
	}
	return nil, nil
}

// logLine is how Terraform prints an error. upjet reports only those.
func logLine(err error) []byte {
	line, _ := json.Marshal(map[string]string{"@level": "error", "@message": err.Error()}) // Strings always encode.
	return line
}

// quotePlan edits a saved plan, a zip file whose entry tfstate is the state
// that the apply starts from.
func quotePlan(path string) error {
	const entry = "tfstate"
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	in, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	data, err = fs.ReadFile(in, entry)
	if err != nil {
		return err
	}
	state, err := number.Decode[map[string]any](data)
	if err != nil {
		return err
	}
	tfvalue.QuoteLarge(attributesOf(state))

	var edited bytes.Buffer
	out := zip.NewWriter(&edited)
	for _, f := range in.File {
		if f.Name == entry {
			continue
		}
		if err := out.Copy(f); err != nil {
			return err
		}
	}
	w, err := out.Create(entry)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(w).Encode(state); err != nil {
		return err
	}
	if err := out.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, edited.Bytes(), 0o600)
}
