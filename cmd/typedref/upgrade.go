package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/typedref/typedref/internal/scaffold"
)

func runUpgrade(ctx context.Context, args []string, std streams) error {
	f := newBareFlags("upgrade", "--to VERSION [--from PATH] [--dir DIR]")
	u := scaffold.Upgrade{Notes: std.err}
	f.StringVar(&u.Version, "to", "", "the plugin's release, as in 1.2.3")
	f.StringVar(&u.From, "from", "", "that release's binary, in place of a download")
	f.StringVar(&u.Root, "dir", ".", "the provider's folder, which has typedref.yaml")
	if err := f.parse(args, std); err != nil {
		return err
	}
	if strings.TrimPrefix(u.Version, "v") == "" {
		return f.wrong("name the release, as in make upgrade VERSION=1.2.3")
	}

	ctx, stop := trapSignals(ctx)
	defer stop()
	notes, err := u.Run(ctx)
	if err == nil {
		fmt.Fprint(std.out, notes)
	}
	return err
}
