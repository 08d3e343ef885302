//go:build packaged

package tutorial

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pkg/errors"
	"sigs.k8s.io/yaml"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/internal/testkit/testregistry"
)

// coldVariable has the reader start with nothing compiled.
const coldVariable = "E2E_COLD"

// A reader has a shell, whose folder and variables last from one block of commands to the next.
type reader struct {
	*testing.T
	state string
	env   []string
}

func (r reader) shell(commands string) *exec.Cmd {
	const script = `. "$0/env"; cd "$(cat "$0/dir")"; eval "$1"; export -p > "$0/env"; pwd > "$0/dir"`
	cmd := exec.Command("sh", "-ec", script, r.state, commands)
	cmd.Env = slices.Concat(os.Environ(), r.env)
	return cmd
}

func (r reader) run(commands string) string {
	r.Helper()
	start := time.Now()
	out, err := r.shell(commands).CombinedOutput()
	r.Logf("%s, in %s:\n%s", strings.SplitN(commands, "\n", 2)[0], time.Since(start).Round(time.Second), out)
	rig.Must(r, err)
	return string(out)
}

func (r reader) dir() string {
	return strings.TrimSpace(testmod.Read(r, r.state, "dir"))
}

// leaveRunning waits until the commands say what to do next, and returns what presses Ctrl-C.
func (r reader) leaveRunning(commands string) (interrupt func()) {
	log, err := os.Create(filepath.Join(r.TempDir(), "log"))
	rig.Must(r, err)
	cmd, ended := r.shell(commands), make(chan struct{})
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	start := time.Now()
	rig.Must(r, cmd.Start())
	go func() {
		_ = cmd.Wait() // A shell ends by the signal.
		close(ended)
	}()
	interrupt = func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	r.Cleanup(interrupt)

	for !strings.Contains(testmod.Read(r, "", log.Name()), "Next:") { // With a cold cache, that outlasts the rig's patience.
		select {
		case <-ended:
			r.Fatal(testmod.Read(r, "", log.Name()))
		case <-time.After(100 * time.Millisecond):
		}
	}
	r.Logf("in %s:\n%s", time.Since(start).Round(time.Second), testmod.Read(r, "", log.Name()))
	return interrupt
}

// edit puts a resource's entry into typedref.yaml, in place of all but its last two lines.
func (r reader) edit(entry string) {
	lines := strings.SplitAfter(strings.TrimSuffix(entry, "\n"), "\n")
	rig.Replace(r, filepath.Join(r.dir(), "typedref.yaml"), strings.Join(lines[:len(lines)-2], ""), entry)
}

func TestTheTutorial(t *testing.T) {
	// The commands must find Go's modules in its cache, so a provider has got them there.
	_, inside := rig.Isolate(t, func() string { return rig.New(t, "tutorial-modules", "--plugin", rig.Plugin(t, "time")) })
	if !inside {
		return
	}
	r, interrupt, last := newReader(t), func() {}, ""
	if os.Getenv(coldVariable) != "" {
		r.run("export GOCACHE='" + t.TempDir() + "'")
	}

	start := time.Now()
	page := testmod.Read(t, rig.Path("docs", "start"), "tutorial.md")
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		switch language, text := block[1], block[2]; {
		case language == "yaml":
			r.edit(text)
		case language == "text":
			if !strings.Contains(last, strings.TrimSpace(text)) {
				t.Fatalf("the page shows %s", text)
			}
		case strings.HasSuffix(text, "make try\n"):
			interrupt = r.leaveRunning(text)
		default:
			last = r.run(text)
		}
	}
	t.Logf("The tutorial took %s", time.Since(start).Round(time.Second))

	if out := r.run("make try 2>&1 || true"); !strings.Contains(out, "is running for this provider already") {
		t.Error("a second one has started")
	}
	r.run("kubectl api-resources --categories managed | grep Offset")
	interrupt()
	rig.Eventually(t, func() error { return noneRuns("XDG_DATA_HOME=" + r.state) })

	t.Run("its workflow", func(t *testing.T) {
		r.T = t
		r.run("unset GOCACHE") // Only the tutorial is timed.
		runWorkflow(r)
	})
}

func newReader(t *testing.T) reader {
	// The folder is fixed, to keep the build cache warm.
	home, state := rig.Path(".tools", "e2e", "modules", "tutorial"), t.TempDir()
	rig.Must(t, os.RemoveAll(home))
	rig.Must(t, os.MkdirAll(home, 0o750))
	testmod.Write(t, state, "dir", home)
	testmod.Write(t, state, "env", "")

	plugins := testregistry.Start(t, "time", "0.14.0", launcher(t, "amd64"))
	plugins.PublishFor("linux", "arm64", launcher(t, "arm64"))

	modules := strings.TrimSpace(rig.Go(t, home, "env", "GOMODCACHE"))
	return reader{t, state, append(internet(t, plugins),
		"TYPEDREF="+rig.Path(), "GOBIN="+state, "PATH="+state+":"+os.Getenv("PATH"), "XDG_DATA_HOME="+state, "KUBEBUILDER_ASSETS=",
		"KUBECACHEDIR="+state, "GOPROXY=file://"+modules+"/cache/download", "GOSUMDB=off")}
}

// launcher stands for the plugin's release, and runs conda-forge's build. That one needs a C library, and is only for amd64.
func launcher(t *testing.T, arch string) []byte {
	const source = "package main\n\nimport \"syscall\"\n\nfunc main() { panic(syscall.Exec(%q, []string{%[1]q}, syscall.Environ())) }\n"
	dir := t.TempDir()
	testmod.Write(t, dir, "main.go", fmt.Sprintf(source, rig.Plugin(t, "time")))
	testmod.Run(t, dir, "env", "CGO_ENABLED=0", "GOARCH="+arch, "go", "build", "-trimpath", "-o", "plugin", "main.go")
	return []byte(testmod.Read(t, dir, "plugin"))
}

// noneRuns looks for a process that has a variable.
func noneRuns(setting string) error {
	all, _ := filepath.Glob("/proc/[0-9]*") // The pattern is valid.
	for _, process := range all {
		if env, _ := os.ReadFile(process + "/environ"); slices.Contains(strings.Split(string(env), "\x00"), setting) {
			command, _ := os.ReadFile(process + "/cmdline")
			return errors.Errorf("%.200q is left", command)
		}
	}
	return nil
}

// runWorkflow takes the steps that are commands, in a fresh checkout.
func runWorkflow(r reader) {
	const file = ".github/workflows/ci.yml"
	r.run("git init --quiet && git add --all && git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit --quiet -m a")
	r.run("git clean --quiet -dfx && " + rig.Program(r, "actionlint") + " " + file)

	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	rig.Must(r, yaml.Unmarshal([]byte(testmod.Read(r, r.dir(), file)), &workflow))
	var steps []string
	for _, step := range workflow.Jobs["check"].Steps {
		if step.Run != "" {
			steps = append(steps, step.Run)
			r.run(step.Run)
		}
	}
	r.run("ls bin/package/*_linux_amd64.xpkg bin/package/*_linux_arm64.xpkg")

	r.run("rm docs/api/README.md && git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit --quiet -am b")
	if out, err := r.shell(steps[0] + "\n" + steps[len(steps)-1]).CombinedOutput(); err == nil {
		r.Errorf("the workflow passes with a page that is not committed:\n%s", out)
	}
}
