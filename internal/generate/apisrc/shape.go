package apisrc

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/pkg/types"
)

// A Member is a field as a manifest has it.
type Member struct {
	JSON string
	// Terraform is the attribute that it holds or helps to fill, and empty outside forProvider and its like.
	Terraform string
	// Helps is "ref" or "selector" for a field that only helps.
	Helps string
	// Type is as a fieldspec.Pair spells it.
	Type    string
	Members []Member
}

// Shape returns a kind's spec and status. It lacks the members of other packages' types.
func (p *Package) Shape(kind string) []Member {
	return slices.DeleteFunc(p.members(p.types[kind].fields(), []string{kind}), func(m Member) bool {
		return m.JSON != "spec" && m.JSON != "status"
	})
}

// members takes the types that it is inside of, to stop at one that holds itself.
func (p *Package) members(fields []*ast.Field, inside []string) (all []Member) {
	// Upjet puts a reference and a selector right after the field that they fill.
	filled := ""
	for _, f := range fields {
		m := Member{JSON: tagName(f, "json"), Terraform: tagName(f, "tf")}
		if len(f.Names) == 0 || m.JSON == "-" {
			continue
		}
		m.Type, m.Members = p.shapeOf(f.Type, inside)
		if goType(f).Shape == types.Set {
			m.Type = "set" + strings.TrimPrefix(m.Type, "list")
		}

		switch {
		case m.Terraform != "-":
			filled = m.Terraform
		case strings.Contains(m.Type, "Secret"):
			m.Terraform = strings.TrimSuffix(m.JSON, "SecretRef")
		case strings.Contains(m.Type, "Selector"):
			m.Terraform, m.Helps = filled, "selector"
		default:
			m.Terraform, m.Helps = filled, "ref"
		}
		all = append(all, m)
	}
	return all
}

func (p *Package) shapeOf(expr ast.Expr, inside []string) (string, []Member) {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return p.shapeOf(e.X, inside)
	case *ast.ArrayType:
		element, members := p.shapeOf(e.Elt, inside)
		return "list(" + element + ")", members
	case *ast.MapType:
		element, members := p.shapeOf(e.Value, inside)
		return "map(" + element + ")", members
	}

	name, own := typeName(expr), p.local(expr)
	if own == nil || slices.Contains(inside, name) {
		return cmp.Or(map[string]string{
			"float64": fieldspec.PairNumber, "int64": fieldspec.PairInteger, "int": fieldspec.PairInteger, "JSON": fieldspec.PairJSON,
		}[name], name), nil
	}
	inside = append(slices.Clip(inside), name)
	if _, isStruct := own.expr.(*ast.StructType); !isStruct {
		return p.shapeOf(own.expr, inside)
	}

	// A reference that can name a kind is Crossplane's with one more field.
	shown := fieldspec.PairObject
	for _, f := range own.fields() {
		embedded := typeName(f.Type)
		if len(f.Names) == 0 && (strings.HasSuffix(embedded, "Reference") || strings.HasSuffix(embedded, "Selector")) {
			shown = embedded
		}
	}
	return shown, p.members(own.fields(), inside)
}
