package wire

import (
	"fmt"
	"go/ast"

	"github.com/pkg/errors"
)

// Setup has each function of a rendered setup file that takes a manager and upjet's options
// begin by sending its resources to the plugin. schema is the call that gives their schema.
func Setup(name string, src []byte, schema string) ([]byte, error) {
	s, err := parse(name, src)
	if err != nil {
		return nil, err
	}
	wired := false
	for _, d := range s.File.Decls {
		f, ok := d.(*ast.FuncDecl)
		if !ok || f.Body == nil || !f.Name.IsExported() {
			continue
		}
		mgr, options := s.parameter(f, runtimePath, "Manager"), s.parameter(f, controllerPath, "Options")
		if mgr == "" {
			mgr = s.parameter(f, managerPath, "Manager")
		}
		if mgr != "" && options != "" {
			use := fmt.Sprintf("%s.Use(%s, &%s, %s)", s.use(directPath), mgr, options, schema)
			s.Insert(f.Body.Lbrace+1, "\nif err := "+use+"; err != nil {\nreturn err\n};")
			wired = true
		}
	}
	if !wired {
		return nil, errors.New("the setup template has no function that takes a manager and upjet's controller.Options, " +
			"so nothing would reach the plugin: give it one, or do without pipeline.Direct")
	}
	return s.Bytes(), nil
}

// parameter returns the name of a function's first that has a type, or "".
func (s *source) parameter(f *ast.FuncDecl, pkg, typeName string) string {
	for _, p := range f.Type.Params.List {
		if len(p.Names) > 0 && p.Names[0].Name != "_" && s.is(p.Type, pkg, typeName) {
			return p.Names[0].Name
		}
	}
	return ""
}
