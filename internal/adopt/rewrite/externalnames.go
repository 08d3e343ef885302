package rewrite

import (
	"go/ast"
	"strconv"
)

// externalNames returns the resources that have a row in a table of external names.
func (s *source) externalNames() (names []string) {
	each(s.File, func(lit *ast.CompositeLit) {
		if table, ok := lit.Type.(*ast.MapType); !ok || !s.is(table.Value, upjetV2+"/pkg/config", "ExternalName") {
			return
		}
		for _, e := range lit.Elts {
			if row, ok := e.(*ast.KeyValueExpr); ok {
				if name, err := strconv.Unquote(s.Text(row.Key)); err == nil {
					names = append(names, name)
				}
			}
		}
	})
	return names
}
