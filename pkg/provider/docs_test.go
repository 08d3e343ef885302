package provider

import (
	"flag"
	"io"
	"testing"

	"github.com/typedref/typedref/internal/testkit/manual"
)

func TestTheReferenceHasEveryFlag(t *testing.T) {
	var flags []string
	p := Provider{Flags: func(set *flag.FlagSet) {
		set.VisitAll(func(f *flag.Flag) {
			dashes := "--"
			if len(f.Name) == 1 {
				dashes = "-"
			}
			flags = append(flags, dashes+f.Name)
		})
	}}
	if _, err := p.parse(nil, io.Discard); err != nil {
		t.Fatal(err)
	}
	manual.WantRows(t, manual.Configuration, "Flags of a provider", flags)
}
