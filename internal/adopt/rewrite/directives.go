package rewrite

import (
	"go/ast"
	"strings"

	"github.com/typedref/typedref/internal/repo/gofile"
)

const directivePrefix = "//go:generate "

// A Directive is a go:generate line.
type Directive struct {
	File string
	Line int
	// Command is the rest of the line.
	Command string
}

// Directives returns a Go file's, in order.
func Directives(name string, text []byte) (found []Directive) {
	s, problem := open(name, text, false)
	if problem != nil {
		return nil
	}
	for _, group := range s.File.Comments {
		for _, c := range group.List {
			if d, ok := s.directive(c); ok {
				found = append(found, d)
			}
		}
	}
	return found
}

func (s *source) directive(c *ast.Comment) (_ Directive, ok bool) {
	command, ok := strings.CutPrefix(c.Text, directivePrefix)
	return Directive{s.name, s.line(c.Pos()), strings.TrimSpace(command)}, ok
}

// DirectiveEdits has the commands that take the place of some lines. An empty list removes one.
type DirectiveEdits map[Directive][]string

// WithDirectives edits go:generate lines, and removes a comment that describes only removed ones.
func WithDirectives(name string, text []byte, edits DirectiveEdits) []byte {
	return edited(name, text, func(s *source) {
		for _, group := range s.File.Comments {
			var dropped []*ast.Comment
			kept := group == s.File.Doc
			for _, c := range group.List {
				d, _ := s.directive(c)
				commands, isEdited := edits[d]
				if isEdited && len(commands) == 0 {
					dropped = append(dropped, c)
					continue
				}
				if isEdited {
					s.Replace(c, directivePrefix+strings.Join(commands, "\n"+directivePrefix))
				}
				kept = kept || strings.HasPrefix(c.Text, "//go:")
			}
			if len(dropped) > 0 && !kept {
				dropped = group.List
			}
			for _, c := range dropped {
				s.Splice(c.Pos(), min(c.End()+1, s.File.FileEnd), "")
			}
		}
	})
}

// WithTools adds and drops the blank imports that keep tools in go.mod.
func WithTools(name string, text []byte, add []string, drop func(pkg string) bool) []byte {
	text = edited(name, text, func(s *source) {
		for _, pkg := range add {
			if !s.importsBelow(pkg) {
				s.addImport("_", pkg)
			}
		}
	})
	return edited(name, text, func(s *source) {
		s.dropImports(func(spec *ast.ImportSpec) bool { return localName(spec) == "_" && drop(gofile.ImportPath(spec)) })
	})
}

// edited makes one edit of a file that Module has read. It keeps a file that is left empty.
func edited(name string, text []byte, edit func(*source)) []byte {
	s, problem := open(name, text, false)
	if problem != nil {
		return text
	}
	s.declared = 0
	if changed, problem := s.apply(edit); !changed || problem != nil {
		return text
	}
	return s.finish()
}
