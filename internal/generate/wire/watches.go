package wire

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/typedref/typedref/internal/repo/gofile"
)

// A setup is a reconciler, and the controller that is built for it.
type setup struct {
	reconciler, builder *ast.CallExpr
}

func (s *source) setups() (found []setup) {
	builders := slices.Concat(s.callsTo(runtimePath, "NewControllerManagedBy"), s.callsTo(builderPath, "ControllerManagedBy"))
	for _, r := range s.reconcilers() {
		beside := func(c *ast.CallExpr) bool { return gofile.Within(s.declOf(r), c) }
		if i := slices.IndexFunc(builders, beside); i >= 0 {
			found = append(found, setup{r, builders[i]})
			builders = slices.Delete(builders, i, i+1)
		}
	}
	return found
}

// managerAndKind returns the first arguments of a reconciler.
func (s *source) managerAndKind(reconciler *ast.CallExpr) string {
	return s.Text(reconciler.Args[0]) + ", " + s.Text(reconciler.Args[1])
}

func (s *source) addSource(to setup, source string) {
	s.Insert(to.builder.End(), ".\nWatchesRawSource("+source+")")
}

func (s *source) wireTargets() bool {
	if len(s.callsTo(watchPath, "Targets")) > 0 {
		return true
	}
	setups := s.setups()
	for _, to := range setups {
		s.addSource(to, fmt.Sprintf("%s.Targets(%s)", s.use(watchPath), s.managerAndKind(to.reconciler)))
	}
	return len(setups) > 0
}

// wireConfigMaps replaces the manager before the function's first use of it.
func (s *source) wireConfigMaps() bool {
	if len(s.callsTo(watchPath, "WithConfigMaps")) > 0 {
		return true
	}
	wired := map[*ast.FuncDecl]bool{}
	for _, r := range s.reconcilers() {
		if f, place := s.managerPlace(r); f != nil && !wired[f] {
			s.Insert(place, fmt.Sprintf("\n%s = %s.WithConfigMaps(%[1]s);", s.Text(r.Args[0]), s.use(watchPath)))
			wired[f] = true
		}
	}
	return len(wired) > 0
}

// wireDeletionOrder declares one value for both the initializers and the
// controller, ahead of the statement that names the initializers.
func (s *source) wireDeletionOrder() bool {
	if len(s.callsTo(watchPath, "NewDeletionOrder")) > 0 {
		return true
	}
	setups, lists := s.setups(), s.callsTo(managedPath, "WithInitializers")
	if len(setups) != 1 || len(lists) != 1 || lists[0].Ellipsis.IsValid() {
		return false
	}
	f, ok := s.declOf(setups[0].reconciler).(*ast.FuncDecl)
	if !ok {
		return false
	}
	i := slices.IndexFunc(f.Body.List, func(statement ast.Stmt) bool { return gofile.Within(statement, lists[0]) })
	if i < 0 || f.Body.List[i].Pos() > setups[0].builder.Pos() {
		return false
	}
	name := s.freeName("deletionOrder")
	s.Insert(f.Body.List[i].Pos(),
		fmt.Sprintf("%s := %s.NewDeletionOrder(%s)\n", name, s.use(watchPath), s.managerAndKind(setups[0].reconciler)))
	if args := lists[0].Args; len(args) > 0 {
		s.Insert(args[len(args)-1].End(), ", "+name)
	} else {
		s.Insert(lists[0].Rparen, name)
	}
	s.addSource(setups[0], name)
	return true
}
