package emit

import (
	stderrors "errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/generate/apisrc"
	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/pkg/types"
)

type resolversData struct {
	Header, Package, Imports string
	Sources                  []namedSource
	Kinds                    []kindData
	// Begin is the function of package resolve that starts a resolver.
	Begin string
	// Spec is the qualifier of the package of spec.references.
	Spec string
}

type kindData struct {
	Name string
	// Resolve visits every reference, and Append those that append.
	Resolve, Append []statement
	// Targets has the kinds that it refers to, when deletion is ordered.
	Targets []string
	// Declares is set when it has spec.references, and OrdersDeletion when it is to say which kinds it refers to.
	Declares, OrdersDeletion bool
}

// A statement is a call to package resolve, or a block of more statements.
type statement struct {
	Func, Path string
	Args       []string

	Open, Close string
	Body        []statement
}

// A place is where the walk through a kind's fields has got to.
type place struct {
	// expr is Go, path is JSON with [] for each step, and names is Go names.
	expr, path string
	names      []string
	steps      []string
}

// A kindWriter makes the statements of one kind.
type kindWriter struct {
	sources    *sourceTable
	onlyAppend bool
	tracked    bool
	resolved   []string
	targets    []string
	errs       []error
}

func resolvers(in Input, out *Output) error {
	sources := newSourceTable(in)
	data := resolversData{Header: in.Header, Package: in.Source.Name, Begin: "Begin"}
	if in.Follow {
		data.Begin = "BeginFollowing"
	}
	var errs []error
	for _, kind := range in.Source.Kinds() {
		if kind.Role != apisrc.ClusterManaged && kind.Role != apisrc.NamespacedManaged {
			continue
		}
		k, written, err := resolverOf(in, kind, sources)
		if err != nil {
			errs = append(errs, errors.Wrapf(err, "%s in %s", kind.Name, in.Source.Dir))
		}
		out.Kinds[kind.Name] = written
		if k.Declares {
			data.Spec = sources.imports.Qualifier(refspec.SpecPackage)
		}
		if k.Resolve != nil || k.Append != nil || k.Declares {
			data.Kinds = append(data.Kinds, k)
		}
	}
	if len(errs) > 0 || len(data.Kinds) == 0 {
		return stderrors.Join(errs...)
	}
	data.Sources, data.Imports = sources.list, sources.imports.String()
	return render(in, out.Files, layout.ResolversFile, "resolvers.go.tmpl", data)
}

func resolverOf(in Input, kind apisrc.Kind, sources *sourceTable) (kindData, Kind, error) {
	k := kindData{Name: kind.Name, Declares: kind.Declares}
	own := kind.Skipped || in.Source.MethodFile(kind.Name, "ResolveReferences") != ""
	if own && kind.Declares {
		return k, Kind{}, errors.New("it has a hand-written ResolveReferences, which would pass over spec.references: " +
			"remove that method to have it generated, or do not ask for manifest references")
	}
	fields, err := in.Source.References(kind.Name)
	if own && err != nil {
		return k, Kind{}, nil //nolint:nilerr // The author's resolver may handle what ours cannot.
	} else if err != nil {
		return k, Kind{}, err
	}
	root := place{expr: "mg"}
	w := kindWriter{sources: sources, onlyAppend: true}
	k.Append = w.fields(fields, root)
	if !own {
		w = kindWriter{sources: sources}
		k.Resolve = w.fields(fields, root)
	} else if k.Append != nil && !in.Source.Calls("resolve", "Append") {
		w.errs = append(w.errs, errors.Errorf("%s appends, and the kind's hand-written ResolveReferences does not call resolve.Append, "+
			"so the values would be dropped: remove that method to have it generated, or take append off the reference", firstPath(k.Append)))
	}
	if in.OrderDeletion && !own {
		k.Targets = slices.Compact(slices.Sorted(slices.Values(w.targets)))
		k.OrdersDeletion = len(k.Targets) > 0 || k.Declares
	}
	return k, Kind{Resolved: slices.Sorted(slices.Values(w.resolved)), Appends: k.Append != nil, Tracked: w.tracked}, stderrors.Join(w.errs...)
}

func firstPath(statements []statement) string {
	if s := statements[0]; s.Func == "" {
		return firstPath(s.Body)
	}
	return statements[0].Path
}

func (w *kindWriter) fields(fields []apisrc.Field, parent place) []statement {
	var out []statement
	for _, f := range fields {
		at := place{expr: parent.expr + "." + f.Name, path: parent.path, names: append(slices.Clip(parent.names), f.Name), steps: parent.steps}
		if f.JSON != "" {
			at.path = strings.TrimPrefix(at.path+"."+f.JSON, ".")
		}
		if f.Reference != nil {
			out = append(out, w.call(f, parent, at)...)
		} else {
			out = append(out, w.enter(f.Containers, f.Fields, at)...)
		}
	}
	return out
}

// enter opens a block for each container around a struct.
func (w *kindWriter) enter(containers []apisrc.Container, fields []apisrc.Field, at place) []statement {
	if len(containers) == 0 {
		return w.fields(fields, at)
	}
	var s statement
	depth, outer := len(at.steps), at.expr
	switch containers[0] {
	case apisrc.Pointer:
		s.Open = "if " + outer + " != nil"
		if len(containers) > 1 {
			at.expr = "(*" + outer + ")"
		}
	case apisrc.Slice:
		s.Open = fmt.Sprintf("for i%d := range %s", depth, outer)
		at.expr, at.path = fmt.Sprintf("%s[i%d]", outer, depth), at.path+"[]"
		at.steps = append(slices.Clip(at.steps), fmt.Sprintf("resolve.Index(i%d)", depth))
	case apisrc.Map:
		// A map's elements have no address, so a copy is resolved and put back.
		s.Open = fmt.Sprintf("for k%d, v%[1]d := range %s", depth, outer)
		s.Close = fmt.Sprintf("%s[k%d] = v%[2]d", outer, depth)
		at.expr, at.path = fmt.Sprintf("v%d", depth), at.path+"[]"
		at.steps = append(slices.Clip(at.steps), fmt.Sprintf("resolve.Key(k%d)", depth))
	}
	s.Body = w.enter(containers[1:], fields, at)
	if len(s.Body) == 0 {
		return nil
	}
	return []statement{s}
}

func (w *kindWriter) call(f apisrc.Field, parent, at place) []statement {
	ref := f.Reference
	name := function(ref)
	if below, ok := strings.CutPrefix(strings.Join(at.names, "."), "Spec.ForProvider."); ok {
		w.resolved = append(w.resolved, below)
		w.tracked = w.tracked || (below == f.Name && f.Terraform != "" && (name == "Append" || name == "Map"))
	}
	if w.onlyAppend && name != "Append" {
		return nil
	}
	source, err := w.sources.nameOf(ref)
	if err != nil {
		w.errs = append(w.errs, errors.Wrap(err, at.path))
	}
	w.targets = append(w.targets, w.sources.kindsOf(ref)...)
	args := []string{"&" + at.expr, "&" + parent.expr + "." + ref.RefField}
	if ref.SelectorField != "" {
		args = append(args, parent.expr+"."+ref.SelectorField)
	}
	args = append(args, source)
	if name == "Join" {
		args = append(args, strconv.Quote(*ref.Join))
	}
	return []statement{{Func: name, Path: at.path, Args: append(args, at.steps...)}}
}

// function names the function of package resolve that fills a field.
func function(ref *apisrc.Reference) string {
	switch shape := ref.Go.Shape; {
	case shape == types.Map:
		return "Map"
	case shape == types.Scalar && ref.Join != nil:
		return "Join"
	case shape == types.Scalar:
		return "One"
	case ref.Append:
		return "Append"
	case shape == types.Set:
		return "Set"
	}
	return "List"
}
