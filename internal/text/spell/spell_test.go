package spell

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"datadog_monitor", "monitor_id", "monitor_ids", "serial", "name", "rule"}
	for word, want := range map[string]string{
		"monitorIds": "monitor_ids", "monitor_idz": "monitor_id", "nam": "name", "datadog_monitr": "datadog_monitor",
		"serail": "serial", "colour": "", "nothing_like_any_of_them": "",
	} {
		if got := Nearest(word, names); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
	if got := Nearest("monitor", names[:1]); got != "datadog_monitor" {
		t.Errorf("a name without its prefix: got %q", got)
	}
}

func TestCount(t *testing.T) {
	for n, want := range []string{"0 files", "1 file", "2 files"} {
		if got := Count(n, "file"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestApartShowsWhereLongValuesPart(t *testing.T) {
	long, near := strings.Repeat("é", 200), strings.Repeat("é", 20)
	if a, b := Apart(long+"\n", long); a != "…"+near+`\n"` || b != "…"+near+`"` {
		t.Errorf("got %s and %s", a, b)
	}
	if a, b := Apart("x"+long, 7); a != Brief("x"+long) || b != "7" {
		t.Errorf("got %s and %s", a, b)
	}
}
