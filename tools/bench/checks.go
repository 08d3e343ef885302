package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/pkg/errors"
)

// sameCRDs checks that with --keep-float64 the CRDs and deepcopy functions are
// the stock chain's, byte for byte.
func sameCRDs(b *bench) error {
	return b.eachEntry(func(in input, ours module) (string, error) {
		stock, err := b.newModule("stock", in)
		if err != nil {
			return "", err
		}
		if err := execute(stock.upjet(in)); err != nil {
			return "", err
		}
		if err := stock.relaxSecrets(); err != nil {
			return "", err
		}
		if err := execute(stock.controllerGen(), ours.generate(in, "--keep-float64")); err != nil {
			return "", err
		}
		want, err := stock.digests(controllerGens)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%d CRDs and deepcopy files are the stock chain's", len(want)), ours.holds(controllerGens, want)
	})
}

// relaxSecrets makes the one difference that is meant: initProvider requires no Secret.
// In forProvider a marker decides that, and not the tag.
func (m module) relaxSecrets() error {
	var failure error
	err := m.each(func(name string) bool { return strings.HasSuffix(name, "_types.go") }, func(name string, src []byte) {
		relaxed := bytes.ReplaceAll(src, []byte(`SecretRef" tf:"-"`), []byte(`SecretRef,omitempty" tf:"-"`))
		failure = cmp.Or(failure, write(m.root, name, relaxed))
	})
	return cmp.Or(err, failure)
}

// stockAfter checks that a provider which still runs controller-gen, angryjet
// and upjet's cmd/resolver after typedref loses nothing by it.
func stockAfter(b *bench) error {
	return b.eachEntry(func(in input, m module) (string, error) {
		if err := execute(m.generate(in)); err != nil {
			return "", err
		}
		// angryjet writes the same methods under its own header.
		stable := func(name string) bool { return !strings.HasPrefix(path.Base(name), "zz_generated.managed") }
		before, err := m.digests(stable)
		if err != nil {
			return "", err
		}
		resolver := m.command(m.root, m.tool("resolver"), "-g", in.config.Prefix+".crossplane.io",
			"-a", in.config.Module+"/internal/apis", "-p", "./apis/...")
		build := m.command(m.root, "go", "build", "./...")
		if err := execute(slices.Concat([]*exec.Cmd{m.controllerGen()}, m.methodsets(), []*exec.Cmd{resolver, build})...); err != nil {
			return "", err
		}
		if err := m.holds(stable, before); err != nil {
			return "", err
		}
		tools := "controller-gen, angryjet and resolver"
		if b.angryjet == "" {
			tools = "controller-gen and resolver (angryjet is not on PATH)"
		}
		return "it builds, and is unchanged but for the methodsets, after " + tools, execute(m.generate(in), m.generate(in, "--check"))
	})
}

func (b *bench) eachEntry(check func(in input, ours module) (string, error)) error {
	for _, entry := range b.entries {
		in, err := loadEntry(entry)
		if err != nil {
			return err
		}
		ours, err := b.newModule("ours", in)
		if err != nil {
			return err
		}
		verdict, err := check(in, ours)
		if err != nil {
			return errors.Wrap(err, entry)
		}
		fmt.Printf("%s: %s\n", entry, verdict)
	}
	return nil
}

func controllerGens(name string) bool {
	return path.Dir(name) == "package/crds" || path.Base(name) == "zz_generated.deepcopy.go"
}

type digests map[string][sha256.Size]byte

func (m module) digests(wanted func(name string) bool) (digests, error) {
	d := digests{}
	err := m.each(wanted, func(name string, content []byte) { d[name] = sha256.Sum256(content) })
	if err == nil && len(d) == 0 {
		err = errors.New("there is no file to compare")
	}
	return d, err
}

// holds checks that the wanted files are exactly those given.
func (m module) holds(wanted func(name string) bool, want digests) error {
	got, err := m.digests(wanted)
	if err != nil {
		return err
	}
	all := maps.Clone(got)
	maps.Copy(all, want)
	differ := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return got[name] == want[name] })
	if len(differ) > 0 {
		return errors.Errorf("these files differ:\n  %s", strings.Join(differ, "\n  "))
	}
	return nil
}
