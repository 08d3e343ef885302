package wire

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
)

// A Kind says what a controller's kind has.
type Kind struct {
	// Converts is set for several API versions, and Secrets for a sensitive field.
	Converts, Secrets bool
	// NeedsConnector is set when a Secret would not be read without ours.
	NeedsConnector bool
	// ConfigMaps is set when it can refer to one.
	ConfigMaps bool
	// Declares is set when it has spec.references.
	Declares bool
}

// Controller applies the hooks that are on to a rendered controller file.
func Controller(name string, src []byte, on Set, kind Kind) (out []byte, warnings []string, err error) {
	s, err := parse(name, src)
	if err != nil {
		return nil, nil, err
	}
	if on.Has(PersistReferences) && !s.wireResolver(!on.Has(ReportReferences)) {
		warnings = append(warnings,
			fmt.Sprintf("the controller template does not call managed.NewReconciler: "+
				"pass your reconciler managed.WithReferenceResolver(persist.NewResolver(mgr.GetClient())) from %s, or turn off the hook %s",
				persistPath, PersistReferences))
	}
	if on.Follow && s.imports[persistPath] == "" {
		warnings = append(warnings, fmt.Sprintf("the controller template has a reference resolver of its own, so no reference is followed: "+
			"have it call persist.NewResolver(mgr.GetClient()) from %s", persistPath))
	}
	// It comes before the watch of ConfigMaps, whose manager must be the outer one.
	g, guarded := guard{}, true
	if on.Has(Guard) {
		g, guarded = s.wireGuard()
	}
	if !guarded {
		warnings = append(warnings, fmt.Sprintf("the controller template does not make its connector, its reconciler and its controller "+
			"in one function that takes the manager, so a Secret wakes nothing and every reconcile waits for its write: "+
			"wire exact.NewGuard(mgr, kind) from %s, or turn off the hook %s", exactPath, Guard))
	}
	if on.Has(WakeOnTarget) && !s.wireTargets() {
		warnings = append(warnings,
			fmt.Sprintf("the controller template does not call ctrl.NewControllerManagedBy beside managed.NewReconciler: "+
				"give your controller the source watch.Targets(mgr, kind) from %s, or turn off the hook %s", watchPath, WakeOnTarget))
	}
	if on.Has(WakeOnTarget) && kind.ConfigMaps && !s.wireConfigMaps() {
		warnings = append(warnings,
			fmt.Sprintf("the controller template does not give managed.NewReconciler a manager that is a parameter of its function, "+
				"so a ConfigMap wakes nothing: make your controller with the manager watch.WithConfigMaps(mgr) from %s, or turn off the hook %s",
				watchPath, WakeOnTarget))
	}
	if on.OrderDeletion && !s.wireDeletionOrder() {
		warnings = append(warnings,
			fmt.Sprintf("the controller template does not call managed.WithInitializers, managed.NewReconciler and ctrl.NewControllerManagedBy "+
				"once each in one function, so deletion is not ordered: "+
				"make one watch.NewDeletionOrder(mgr, kind) from %s both an initializer and a source of your controller", watchPath))
	}
	if on.Has(ExactNumbers) && !s.wireInitializer() {
		warnings = append(warnings,
			fmt.Sprintf("the controller template does not call managed.WithInitializers beside managed.NewReconciler: make "+
				"exact.NewInitializer(mgr.GetClient()) from %s your reconciler's first initializer, or turn off the hook %s", exactPath, ExactNumbers))
	}
	if fields, names := connectorHooks(on); names != "" && !s.wireConnector(fields, g) {
		if kind.Declares {
			return nil, nil, errors.Errorf("the controller template calls none of upjet's connector constructors, "+
				"so spec.references would never be sent: call the method of the same name on exact.Hooks{%s} from %s instead", fields, exactPath)
		}
		if kind.NeedsConnector {
			return nil, nil, errors.Errorf("the controller template calls none of upjet's connector constructors, "+
				"so a Secret of this kind would never be read: "+
				"call the method of the same name on exact.Hooks{%s} from %s instead, or turn off the hook %s", fields, exactPath, TypedValues)
		}
		warnings = append(warnings, fmt.Sprintf("the controller template calls none of upjet's connector constructors: "+
			"call the method of the same name on exact.Hooks{%s} from %s instead, or turn off the hooks %s", fields, exactPath, names))
	}
	if kind.Secrets && (on.Has(TypedValues) || on.Has(Guard)) {
		s.wireLogger("WithTerraformPluginSDKLogger", "WithTerraformPluginSDKAsyncLogger")
	}
	if on.Has(Guard) {
		s.wireLogger("WithTerraformPluginFrameworkLogger", "WithTerraformPluginFrameworkAsyncLogger")
	}
	if on.Has(ExactNumbers) && kind.Converts && !s.wireWebhook() {
		warnings = append(warnings, fmt.Sprintf("the controller template does not call ctrl.NewWebhookManagedBy: "+
			"register the conversion webhook with the manager exact.Converting(mgr) from %s, or turn off the hook %s", exactPath, ExactNumbers))
	}
	return s.Bytes(), warnings, nil
}

// wireLogger wraps the logger to which one of upjet's in-process clients would print a secret.
func (s *source) wireLogger(options ...string) {
	for _, c := range s.callsTo(controllerPath, options...) {
		if len(c.Args) == 1 && !strings.Contains(s.Text(c.Args[0]), ".WithoutDiffs(") {
			s.Replace(c.Args[0], fmt.Sprintf("%s.WithoutDiffs(%s)", s.use(exactPath), s.Text(c.Args[0])))
		}
	}
}

// wireWebhook wraps the manager that the conversion webhook is registered with.
func (s *source) wireWebhook() bool {
	if len(s.callsTo(exactPath, "Converting")) > 0 {
		return true
	}
	calls := slices.Concat(s.callsTo(runtimePath, "NewWebhookManagedBy"), s.callsTo(builderPath, "WebhookManagedBy"))
	calls = slices.DeleteFunc(calls, func(c *ast.CallExpr) bool { return len(c.Args) == 0 })
	for _, c := range calls {
		s.Replace(c.Args[0], fmt.Sprintf("%s.Converting(%s)", s.use(exactPath), s.Text(c.Args[0])))
	}
	return len(calls) > 0
}

// connectorHooks returns the fields of an exact.Hooks literal, and the names of
// their hooks.
func connectorHooks(on Set) (fields, names string) {
	var f []string
	var n []Hook
	for _, h := range []struct {
		hook  Hook
		field string
	}{{ExactNumbers, "Numbers"}, {NumericID, "NumericID"}, {DecimalNames, "DecimalNames"}} {
		if on.Has(h.hook) {
			f, n = append(f, h.field+": true"), append(n, h.hook)
		}
	}
	if on.Has(Guard) {
		n = append(n, Guard)
	}
	return strings.Join(f, ", "), namesOf(n)
}

func (s *source) constructors() []*ast.CallExpr {
	return s.callsTo(controllerPath, "NewConnector",
		"NewTerraformPluginSDKConnector", "NewTerraformPluginSDKAsyncConnector",
		"NewTerraformPluginFrameworkConnector", "NewTerraformPluginFrameworkAsyncConnector")
}

// wireConnector swaps upjet's constructors for the methods of exact.Hooks,
// which have the same names and arguments.
func (s *source) wireConnector(fields string, g guard) bool {
	if g.name != "" {
		fields = strings.TrimPrefix(fields+", Guard: "+g.name, ", ")
	}
	calls := s.constructors()
	if len(calls) == 0 {
		_, byHand := s.imports[exactPath]
		return byHand && s.names["Hooks"]
	}
	for _, c := range calls {
		literal := fmt.Sprintf("%s.Hooks{%s}", s.use(exactPath), fields)
		if s.inHeader(c) {
			literal = "(" + literal + ")"
		}
		s.Replace(c.Fun.(*ast.SelectorExpr).X, literal)
	}
	return true
}

// inHeader reports whether n is between a statement's keyword and its block,
// where a bare composite literal does not parse.
func (s *source) inHeader(n ast.Node) (found bool) {
	ast.Inspect(s.File, func(outer ast.Node) bool {
		if outer == nil || !gofile.Within(outer, n) {
			return false
		}
		switch outer.(type) {
		case *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.ForStmt, *ast.RangeStmt:
			found = true
		case *ast.BlockStmt:
			found = false
		}
		return true
	})
	return found
}

// wireResolver puts our options first, so that an author's own wins even when it
// comes from another file.
func (s *source) wireResolver(quiet bool) bool {
	if len(s.callsTo(managedPath, "WithReferenceResolver")) > 0 {
		return true
	}
	reconcilers := s.reconcilers()
	for _, r := range reconcilers {
		managed := s.imports[managedPath]
		from := s.use(persistPath)
		if quiet {
			from += ".Options{Quiet: true}"
		}
		option := fmt.Sprintf("%s.WithReferenceResolver(%s.NewResolver(%s))", managed, from, s.clientOf(r))
		option += fmt.Sprintf(",\n%s.WithCriticalAnnotationUpdater(%s.NewAnnotationUpdater(%s))", managed, s.use(persistPath), s.clientOf(r))
		if r.Ellipsis == token.NoPos {
			s.Insert(r.Args[1].End(), ", "+option)
		} else if list := s.optionList(r); list != nil {
			s.Insert(list.Lbrace+1, "\n"+option+",")
		} else {
			last := r.Args[len(r.Args)-1]
			s.Insert(last.Pos(), fmt.Sprintf("append([]%s.ReconcilerOption{%s}, ", managed, option))
			s.Insert(last.End(), "...)")
		}
	}
	return len(reconcilers) > 0
}

// wireInitializer puts ours before the others.
func (s *source) wireInitializer() bool {
	if len(s.callsTo(exactPath, "NewInitializer")) > 0 {
		return true
	}
	wired := false
	for _, c := range s.callsTo(managedPath, "WithInitializers") {
		for _, r := range s.reconcilers() {
			if !gofile.Within(s.declOf(r), c) {
				continue
			}
			ours := fmt.Sprintf("%s.NewInitializer(%s)", s.use(exactPath), s.clientOf(r))
			if c.Ellipsis == token.NoPos {
				s.Insert(c.Lparen+1, ours+", ")
			} else {
				s.Insert(c.Lparen+1, fmt.Sprintf("append([]%s.Initializer{%s}, ", s.imports[managedPath], ours))
				s.Insert(c.Args[0].End(), "...)")
			}
			wired = true
			break
		}
	}
	return wired
}

func (s *source) reconcilers() []*ast.CallExpr {
	var calls []*ast.CallExpr
	for _, c := range s.callsTo(managedPath, "NewReconciler") {
		if len(c.Args) >= 2 {
			calls = append(calls, c)
		}
	}
	return calls
}

func (s *source) clientOf(reconciler *ast.CallExpr) string {
	return s.Text(reconciler.Args[0]) + ".GetClient()"
}

// optionList finds the literal that a reconciler's options start from, when the
// variable is given one value and afterwards only appended to.
func (s *source) optionList(reconciler *ast.CallExpr) *ast.CompositeLit {
	options, manager := s.Text(reconciler.Args[len(reconciler.Args)-1]), s.Text(reconciler.Args[0])
	var list *ast.CompositeLit
	plain := true
	ast.Inspect(s.declOf(reconciler), func(n ast.Node) bool {
		assign, ok := n.(*ast.AssignStmt)
		if !ok {
			return true
		}
		for i, lhs := range assign.Lhs {
			value := assign.Rhs[min(i, len(assign.Rhs)-1)]
			literal, isLiteral := value.(*ast.CompositeLit)
			switch name := s.Text(lhs); {
			case name == manager:
				plain = false // It may not be in scope at the literal.
			case name != options:
			case isLiteral && list == nil && assign.Tok == token.DEFINE:
				list = literal
			case !strings.HasPrefix(s.Text(value), "append("+options+","):
				plain = false
			}
		}
		return true
	})
	if !plain {
		return nil
	}
	return list
}

// declOf returns the top-level declaration around n.
func (s *source) declOf(n ast.Node) ast.Node {
	for _, d := range s.File.Decls {
		if gofile.Within(d, n) {
			return d
		}
	}
	return s.File
}
