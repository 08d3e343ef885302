package generate

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/upjetgen"
	"github.com/typedref/typedref/internal/generate/wire"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/repo/tree"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/text/textio"
	"github.com/typedref/typedref/pkg/types/reference"
)

const maxHeaderBytes = 1 << 20

var (
	shortName          = regexp.MustCompile(`^[A-Za-z0-9_.-]*$`)
	crossplaneCategory = regexp.MustCompile(`(?m)^ {4}- crossplane\r?$`)
)

// An input is a Config and what the disk held when the run began. Stages only
// read it.
type input struct {
	Config
	scopes []layout.Scope
	hooks  wire.Set
	edits  wire.Edits
	header string
	disk   *tree.Tree
	inv    *inventory
	// module has go.mod and go.sum.
	module tree.Files
	// direct is nil for a provider that runs the CLI.
	direct *upjetgen.Direct
}

func readInput(c Config) (in input, err error) {
	in = input{Config: c, scopes: layout.Scopes(c.Cluster, c.Namespaced)}
	if err := checkScopes(in.scopes); err != nil {
		return input{}, err
	}
	in.hooks, err = c.hookSet()
	if err != nil {
		return input{}, err
	}
	in.edits = wire.NewEdits(in.hooks)
	in.header, err = readHeader(c.Root)
	if err != nil {
		return input{}, err
	}
	in.direct, err = c.readDirect()
	if err != nil {
		return input{}, err
	}
	in.disk, err = tree.Open(c.Root)
	if err != nil {
		return input{}, err
	}
	in.inv, err = takeInventory(in.disk, in.scopes)
	if err != nil {
		return input{}, err
	}
	in.module = tree.Files{}
	for _, name := range []string{"go.mod", "go.sum"} {
		in.module[name], _ = in.disk.Read(name) // Package gomod reports an error that matters.
	}
	return in, in.inv.checkRuntime()
}

// checkHooks returns what is wrong with the hooks, alone or for a Plan.
func (c Config) checkHooks(plan *reference.Plan) (wrong reference.Diagnostics) {
	on, err := c.hookSet()
	if err != nil {
		return reference.Diagnostics{{Severity: reference.Error, Message: "withoutHooks: " + err.Error()}}
	}
	if on.Has(wire.TypedValues) {
		return nil
	}
	for _, f := range plan.Fields() {
		if form := plan.Changes(f.Resource)[f.Path].Form; form == fieldspec.JSON || form == fieldspec.Secret {
			wrong = append(wrong, reference.Diagnostic{Severity: reference.Error, Resource: f.Resource, Path: f.Path,
				Message: fmt.Sprintf("upjet alone cannot carry the field: leave the hooks %s and %s on, or set omit on the field",
					wire.ExactNumbers, wire.TypedValues)})
		}
	}
	return wrong
}

func (c Config) hookSet() (wire.Set, error) {
	on, err := wire.NewSet(c.HooksOff...)
	on.Follow, on.OrderDeletion = c.Follow, c.OrderDeletion
	if err == nil && c.Follow && !on.Has(wire.PersistReferences) {
		err = errors.Errorf("following references needs the hook %s: leave that on, or do not ask to follow", wire.PersistReferences)
	}
	if err == nil && c.ManifestReferences && (!on.Has(wire.PersistReferences) || !on.Has(wire.Guard)) {
		err = errors.Errorf("manifest references need the hooks %s and %s: leave them on, or do not ask for manifest references",
			wire.PersistReferences, wire.Guard)
	}
	if err == nil && (c.isWhole() || c.Direct) && !on.Has(wire.Guard) {
		err = errors.Errorf("a provider that talks to its plugin directly needs the hook %s: leave it on", wire.Guard)
	}
	return on, err
}

// checkUnedited refuses to replace a file with what was made of an earlier
// state of it, which would lose an edit.
func (in input) checkUnedited(changes []tree.Change) error {
	for _, c := range changes {
		for _, read := range []tree.Files{in.module, in.inv.kept} {
			if was, ok := read[c.Name]; ok && !bytes.Equal(was, c.Before) {
				return errors.Errorf("%s was changed while generation ran, so nothing was written: generate again", c.Name)
			}
		}
	}
	return nil
}

func checkScopes(scopes []layout.Scope) error {
	if len(scopes) == 0 {
		return errors.New("there is nothing to generate: pass a cluster-scoped provider, a namespaced one or both")
	}
	for _, s := range scopes {
		if !shortName.MatchString(s.Provider.ShortName) {
			return errors.Errorf("the provider's ShortName is %q: use letters, digits and hyphens", s.Provider.ShortName)
		}
	}
	if group := scopes[0].Provider.RootGroup; len(scopes) == 2 && group == scopes[1].Provider.RootGroup {
		return errors.Errorf("both scopes have the root group %s, so their CRDs would replace each other: "+
			"give the namespaced one its own, such as %s",
			group, strings.Replace(group, ".", ".m.", 1))
	}
	return nil
}

func readHeader(root string) (string, error) {
	text, err := textio.ReadFile(filepath.Join(root, filepath.FromSlash(layout.Header)), maxHeaderBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), errors.Wrap(err, "cannot read the licence header")
}

// keeps says which generated files stay although this run did not make them.
func (in input) keeps(files tree.Files) func(name string, content []byte) bool {
	generated, kept := files.ByDir(), in.inv.kept.ByDir()
	return func(name string, content []byte) bool {
		switch dir := path.Dir(name); {
		case layout.IsCRD(name):
			// Crossplane's kinds are in its category; others are not ours.
			return !in.CRDs || !crossplaneCategory.Match(content)
		case path.Base(name) == layout.DeepCopyFile:
			return !strings.HasPrefix(name, layout.APIs+"/") || (!in.CRDs && (generated[dir] != nil || kept[dir] != nil))
		}
		_, ok := in.inv.kept[name]
		return ok
	}
}
