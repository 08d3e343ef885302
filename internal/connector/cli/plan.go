package cli

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/number"
)

// A change is what terraform show -json says of one resource.
type change struct {
	Before, After map[string]any
	AfterUnknown  map[string]any `json:"after_unknown"`
	// Each path starts with an attribute's name.
	ReplacePaths [][]any `json:"replace_paths"`
}

func (w *workspace) Planned() bool {
	return w.plan != nil
}

func (w *workspace) showPlan(ctx context.Context) (change, error) {
	out, err := w.withPlanFile(w.plan, func() ([]byte, error) { return w.command(ctx, "show", "-json", planFile).Output() })
	if err != nil {
		return change{}, errors.Wrap(err, "terraform show failed")
	}
	shown, err := number.Decode[struct {
		Changes []struct{ Change change } `json:"resource_changes"`
	}](out)
	if err != nil || len(shown.Changes) == 0 {
		return change{}, err
	}
	return shown.Changes[0].Change, nil
}

func (w *workspace) Changes(ctx context.Context) (names []string, err error) {
	planned, err := w.showPlan(ctx)
	for _, name := range slices.Sorted(maps.Keys(planned.Before)) {
		if planned.AfterUnknown[name] != true && !reflect.DeepEqual(planned.Before[name], planned.After[name]) {
			names = append(names, name)
		}
	}
	return names, err
}

// Forcing plans once more without prevent_destroy, whose error names no field.
func (w *workspace) Forcing(ctx context.Context, refusal error) (names []string) {
	if !strings.Contains(refusal.Error(), "prevent_destroy") {
		return nil
	}
	err := w.with(w.unprotected(w.main.arguments), func() error {
		if _, err := w.run(ctx, []string{"plan", "-refresh=false", "-input=false", "-lock=false", "-json"}); err != nil {
			return err
		}
		planned, err := w.showPlan(ctx)
		for _, at := range planned.ReplacePaths {
			if len(at) == 0 {
				continue
			}
			if name, ok := at[0].(string); ok {
				names = append(names, name)
			}
		}
		return err
	})
	if err != nil {
		return nil // Terraform's own refusal stands.
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (w *workspace) Problems(ctx context.Context, configuration map[string]any) (problems []string, err error) {
	encoded, err := json.Marshal(configuration)
	if err != nil {
		return nil, err
	}
	arguments, _ := number.Decode[map[string]any](encoded) // So that it has only the types whose text is quoted.

	var answer struct {
		Diagnostics []struct{ Severity, Summary string }
	}
	err = w.with(w.unprotected(arguments), func() error {
		out, runErr := w.command(ctx, "validate", "-json").Output() // It fails when there are problems too.
		if json.Unmarshal(out, &answer) != nil {
			return errors.Errorf("terraform validate gave no answer (%v)", runErr)
		}
		return nil
	})
	for _, d := range answer.Diagnostics {
		if d.Severity == "error" {
			problems = append(problems, d.Summary)
		}
	}
	return problems, err
}
