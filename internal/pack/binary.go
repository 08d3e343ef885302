package pack

import (
	"context"
	"debug/elf"
	"io"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/install"
	"github.com/typedref/typedref/internal/plugin/registry"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/program"
)

// compile leaves out what differs between two checkouts, and what some processors of the platform lack.
func compile(ctx context.Context, root string, p registry.Platform, binary string) error {
	env := []string{"CGO_ENABLED=0", "GOOS=" + p.OS, "GOARCH=" + p.Arch, "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off"}
	_, err := program.Run(ctx, root, env, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./"+layout.Mains)
	return errors.Wrap(err, "the provider does not compile")
}

// checkPlugin refuses a binary that would not start in the image.
func checkPlugin(p install.Place, on base) error {
	platform := p.Platform.Slashed()
	give := "`go tool typedref plugin --platform " + platform + " --from PATH`"
	binary, err := elf.Open(p.Path())
	if err != nil {
		return errors.Errorf("%s is not a program for Linux (%v): give one with %s", p.Path(), err, give)
	}
	defer binary.Close() //nolint:errcheck // Only read.

	machines := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}
	if binary.Machine != machines[p.Platform.Arch] {
		return errors.Errorf("%s is not for %s: give one that is with %s", p.Path(), platform, give)
	}
	if loader := loaderOf(binary); loader != "" && !on.hasNamed(loader) {
		return errors.Errorf("%s needs a C library's %s, and the image has none: set BASE to an image that has it, "+
			"or build the plugin with CGO_ENABLED=0 and give it with %s", p.Path(), loader, give)
	}
	return nil
}

// loaderOf is empty for a program that is linked statically.
func loaderOf(binary *elf.File) string {
	const longestPath = 4096
	for _, part := range binary.Progs {
		if part.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(io.LimitReader(part.Open(), longestPath)) // What is cut short matches no file.
			return strings.TrimRight(string(name), "\x00")
		}
	}
	return ""
}
