package wire

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/gofile"
	"github.com/typedref/typedref/internal/schema/fieldspec"
)

// References says what sorts of reference a kind has, for its Terraformed
// methods to allow for.
type References struct {
	// Tracked is set when one at the top of forProvider appends or fills a map.
	Any, Appends, Tracked bool
}

// WithCarriages adds to a terraformed file the method that the connector asks.
func WithCarriages(src []byte, kind string, carried map[string]fieldspec.Carriage) []byte {
	if len(carried) == 0 {
		return src
	}
	src = fmt.Appendf(slices.Clip(src), "\n\n// %s says how the fields travel that upjet cannot carry alone.\n"+
		"func (tr *%s) %[1]s() map[string]string {\nreturn map[string]string{\n", fieldspec.Method, kind)
	for _, path := range slices.Sorted(maps.Keys(carried)) {
		src = fmt.Appendf(src, "%q: %q,\n", path, carried[path])
	}
	return append(src, "}\n}\n"...)
}

// Terraformed makes every edit of a rendered terraformed file.
func Terraformed(name string, src []byte, on Set, has References) (out []byte, warnings []string, err error) {
	s, err := parse(name, src)
	if err != nil {
		return nil, nil, err
	}
	var missed []string
	for _, method := range []string{"GetObservation", "GetParameters", "GetInitParameters"} {
		if on.Has(ExactNumbers) && !s.wireUnmarshal(method) {
			missed = append(missed, method)
		}
	}
	if len(missed) > 0 {
		warnings = append(warnings, fmt.Sprintf("the terraformed template does not call json.TFParser.Unmarshal in %s: "+
			"decode there with exactjson.Unmarshal from %s, or turn off the hook %s", strings.Join(missed, ", "), exactJSONPath, ExactNumbers))
	}

	const merge = "\n%[1]s, appendErr := %[1]s.withAppended()\nif appendErr != nil {\nreturn nil, appendErr\n}"
	for _, method := range []string{"GetParameters", "GetInitParameters"} {
		if has.Appends && !s.prepend(method, func(receiver, _ string) string { return fmt.Sprintf(merge, receiver) }) {
			return nil, nil, lacks(method)
		}
	}
	// Any field can be emptied by following, which one object may ask for.
	if (has.Tracked || (has.Any && on.Has(PersistReferences))) && !s.prepend("LateInitialize", s.withoutResolved) && has.Tracked {
		return nil, nil, lacks("LateInitialize")
	}
	return s.Bytes(), warnings, nil
}

func lacks(method string) error {
	return errors.Errorf("append and map references need the TerraformedTemplate to declare %s with a named receiver: add it there", method)
}

func (s *source) withoutResolved(receiver, state string) string {
	if state == "_" {
		return ""
	}
	return fmt.Sprintf("\n%s = %s.WithoutResolved(%s, %[1]s)", state, s.use(resolvePath), receiver)
}

// wireUnmarshal makes a method decode with exactjson.Unmarshal.
func (s *source) wireUnmarshal(method string) (wired bool) {
	for _, f := range s.methods(method) {
		for _, c := range s.calls {
			sel, ok := c.Fun.(*ast.SelectorExpr)
			switch {
			case !ok || sel.Sel.Name != "Unmarshal" || !gofile.Within(f, c):
			case s.is(sel.X, jsonPath, "TFParser"):
				s.Replace(sel.X, s.use(exactJSONPath))
				wired = true
			case s.is(sel, exactJSONPath, "Unmarshal"):
				wired = true
			}
		}
	}
	return wired
}

// prepend puts code at the start of a method. The code is made of the names of
// the receiver and the first parameter.
func (s *source) prepend(method string, code func(receiver, parameter string) string) (found bool) {
	for _, f := range s.methods(method) {
		if f.Body == nil || len(f.Recv.List[0].Names) == 0 || f.Recv.List[0].Names[0].Name == "_" {
			continue
		}
		parameter := "_"
		if params := f.Type.Params.List; len(params) > 0 && len(params[0].Names) > 0 {
			parameter = params[0].Names[0].Name
		}
		s.Insert(f.Body.Lbrace+1, code(f.Recv.List[0].Names[0].Name, parameter)+";")
		return true
	}
	return false
}

func (s *source) methods(name string) []*ast.FuncDecl {
	var found []*ast.FuncDecl
	for _, d := range s.File.Decls {
		if f, ok := d.(*ast.FuncDecl); ok && f.Recv.NumFields() == 1 && f.Name.Name == name {
			found = append(found, f)
		}
	}
	return found
}
