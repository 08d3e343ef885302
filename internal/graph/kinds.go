package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/repo/layout"
	"github.com/typedref/typedref/internal/schema/refspec"
	"github.com/typedref/typedref/internal/text/spell"
)

const configMap = "ConfigMap"

// A scope has the kinds that can refer to each other, by kind and then by API group.
type scope map[string]map[string]node

func scopeOf(p *config.Provider) scope {
	s := scope{}
	for name, r := range p.Resources {
		if s[r.Kind] == nil {
			s[r.Kind] = map[string]node{}
		}
		s[r.Kind][layout.Group(p, r)] = node{group: layout.GroupDir(p, r), name: name}
	}
	return s
}

func (s scope) hasGroup(group string) bool {
	for _, groups := range s {
		_, ok := groups[group]
		if ok {
			return true
		}
	}
	return false
}

// target finds what an object of an API group means by Kind or Kind.group.
func (s scope) target(spelt, ownGroup string) (node, error) {
	if spelt == configMap {
		return node{name: configMap}, nil
	}

	kind, start, _ := strings.Cut(spelt, ".")
	fits := refspec.GroupsMeant(start, ownGroup, slices.Sorted(maps.Keys(s[kind])))
	switch len(fits) {
	case 0:
		return node{}, s.unknown(spelt)
	case 1:
		return s[kind][fits[0]], nil
	}
	return node{}, errors.Errorf("the kind %q is in several groups: write %s.%s", spelt, kind, strings.Join(fits, " or "+kind+"."))
}

func (s scope) unknown(spelt string) error {
	known := []string{configMap}
	for kind, groups := range s {
		known = append(known, kind)
		for group, n := range groups {
			known = append(known, kind+"."+n.group, kind+"."+group)
		}
	}
	return errors.Errorf("unknown kind %q: %s", spelt, spell.Hint(spelt, known, "name a kind of this provider"))
}
