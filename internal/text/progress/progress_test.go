package progress

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestATerminalShowsTheStepAndItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		line := &Line{out: &out, width: func() int { return 20 }}
		line.Step("Compiling")
		time.Sleep(1500 * time.Millisecond)
		fmt.Fprint(line, "warning: ")
		fmt.Fprintln(line, "so")
		line.Generating("a great many types", 1, 2)
		line.End()
		time.Sleep(time.Minute)
		fmt.Fprintln(line, "done")

		const want = "|Compiling|Compiling (1s)|warning: so\n|Compiling (1s)|Generating a great |done\n"
		if got := strings.ReplaceAll(out.String(), erase, "|"); got != want {
			t.Errorf("got %q", got)
		}
	})
}

func TestALogGetsOnlyWhatStays(t *testing.T) {
	var out strings.Builder
	line := On(&out)
	line.Step("Compiling")
	fmt.Fprintln(line, "a warning")
	line.End()
	if out.String() != "a warning\n" {
		t.Errorf("got %q", &out)
	}
}

func TestWhatIsNextCanBePasted(t *testing.T) {
	const folder = `it's $HOME; "a" b`
	var out strings.Builder
	Next(&out, Command{Line: "echo " + Quote(folder)}, Command{"echo " + Quote("a/b"), "says it"})
	_, commands, _ := strings.Cut(out.String(), "Next:")
	got, err := exec.CommandContext(t.Context(), "sh", "-ec", commands).Output()
	if err != nil || string(got) != folder+"\na/b\n" {
		t.Errorf("%s gives %q, %v", commands, got, err)
	}
}
