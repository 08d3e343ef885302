package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/pkg/errors"
	"k8s.io/utils/exec"
)

// planFile holds secrets, so it is on disk only while a command needs it.
const planFile = "exact.tfplan"

func (w *workspace) planPath() string {
	return filepath.Join(w.dir, planFile)
}

// withPlanFile makes the file first, since Terraform keeps the mode of one that exists.
func (w *workspace) withPlanFile(content []byte, run func() ([]byte, error)) ([]byte, error) {
	defer os.Remove(w.planPath()) //nolint:errcheck // The next plan replaces it.
	if err := os.WriteFile(w.planPath(), content, 0o600); err != nil {
		return logLine(err), err
	}
	return run()
}

func (w *workspace) command(ctx context.Context, args ...string) exec.Cmd {
	cmd := exec.New().CommandContext(ctx, "terraform", args...)
	cmd.SetDir(w.dir)
	cmd.SetEnv(w.env)
	return cmd
}

// An executor runs upjet's commands through the workspace.
type executor struct {
	exec.Interface
	w *workspace
}

func newExecutor(w *workspace) executor {
	return executor{exec.New(), w}
}

func (e executor) CommandContext(ctx context.Context, name string, args ...string) exec.Cmd {
	return &command{Cmd: e.Interface.CommandContext(ctx, name, args...), w: e.w, run: func() ([]byte, error) { return e.w.run(ctx, args) }}
}

// A command overrides the methods that upjet calls.
type command struct {
	exec.Cmd
	w   *workspace
	run func() ([]byte, error)
}

func (c *command) SetEnv(env []string) {
	c.w.env = env
}

func (c *command) CombinedOutput() ([]byte, error) {
	return c.run()
}

func (w *workspace) run(ctx context.Context, args []string) ([]byte, error) {
	run := func(args ...string) ([]byte, error) { return w.command(ctx, args...).CombinedOutput() }
	verb, refreshes := args[0], slices.Contains(args, "-refresh-only")
	if w.job.Deleting && (refreshes || verb == "destroy") {
		if err := w.writeMain(nil); err != nil {
			return logLine(err), err
		}
	}

	switch {
	case verb == "import":
		flags, id := args[:len(args)-2], args[len(args)-1]
		return run(slices.Concat(flags, []string{"-no-color", w.main.resourceType + "." + w.label, id})...)
	case verb == "plan" && w.job.Deleting:
		// upjet plans before it deletes, and makes no use of the answer.
		return []byte(`{"type":"change_summary"}`), nil
	case verb == "plan":
		return w.savePlan(run, args)
	case refreshes || (verb != "apply" && verb != "destroy"):
		return run(args...)
	}

	out, err := w.change(run, args)
	var exit exec.ExitError
	killed := errors.As(err, &exit) && !exit.Exited()
	w.wrote, w.interrupted = true, killed || bytes.Contains(out, []byte("Plugin did not respond"))
	return out, err
}

// savePlan keeps the plan in memory, for when its fields are asked for.
func (w *workspace) savePlan(run func(args ...string) ([]byte, error), args []string) ([]byte, error) {
	return w.withPlanFile(nil, func() ([]byte, error) {
		out, err := run(slices.Concat(args, []string{"-out=" + planFile})...)
		if err == nil {
			w.plan, err = os.ReadFile(w.planPath())
		}
		return out, err
	})
}

// change runs an apply or a destroy. priorstate.go says why a large integer matters.
func (w *workspace) change(run func(args ...string) ([]byte, error), args []string) ([]byte, error) {
	switch {
	case !w.holdsLarge:
		return run(args...)
	case args[0] == "destroy":
		return run(slices.Concat(args, []string{"-refresh=false"})...) // Observe has just refreshed.
	}
	return w.withPlanFile(nil, func() ([]byte, error) {
		if out, err := w.planQuoted(run); err != nil {
			return out, err
		}
		return run(slices.Concat(args, []string{planFile})...)
	})
}
