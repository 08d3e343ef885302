package converge

import "testing"

func TestADifferenceInWords(t *testing.T) {
	for d, want := range map[difference]string{
		{field: "pin"}:                           "pin differs from the vendor's (neither is shown)",
		{field: "zone", have: "null"}:            "zone is set neither here nor at the vendor, and the plugin plans a value for it",
		{field: "zone", have: `"null"`}:          `zone is not set where the vendor has "null"`,
		{field: "size", want: "2", have: "null"}: "size is 2 where the vendor has null",
	} {
		if got := d.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
