package reference

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	tjtypes "github.com/crossplane/upjet/v2/pkg/types"
	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfschema"
)

var (
	// Upjet makes Go names and struct tags of a field's name as it stands.
	goable   = regexp.MustCompile(`^_*[A-Za-z][A-Za-z0-9_-]*$`)
	taggable = regexp.MustCompile(`^[\pL\pN_/:@$-]*[\pL\pN_][\pL\pN_/:@$-]*$`)
	notASCII = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// fieldNames maps a struct's Go and JSON field names to what uses them.
type fieldNames map[string]string

// A member is a field that has a place in a struct.
type member struct {
	tfschema.Node
	// snake is what its Go and JSON names are made of.
	snake     string
	sensitive bool
}

// names returns its name in JSON, and then those in Go.
func (m member) names() []string {
	n := name.NewFromSnake(m.snake)
	if !m.sensitive {
		return []string{n.LowerCamelComputed, n.Camel}
	}
	names := []string{name.NewFromCamel(n.Camel + "SecretRef").LowerCamelComputed, n.Camel + "SecretRef"}
	if tfschema.IsCollection(m.Schema.Type) {
		return append(names, n.Camel) // Upjet leaves the suffix off in initProvider.
	}
	return names
}

// members returns those of a block, in the order in which they keep their names:
// what users write comes before what they only read.
func (r *resource) members(block tfschema.Node) (all []member) {
	fields := tfschema.Referable(tfschema.Block(block.Schema))
	for _, snake := range slices.Sorted(maps.Keys(fields)) {
		path := strings.TrimPrefix(block.Path+"."+snake, ".")
		if fields[snake] == nil || path == "id" || slices.Contains(r.ExternalName.OmittedFields, path) {
			continue
		}
		m := member{Node: tfschema.Node{Name: snake, Path: path, Schema: fields[snake]}, snake: snake, sensitive: fields[snake].Sensitive}
		if s := r.settled[path]; s != nil {
			m.snake, m.sensitive = cmp.Or(s.Alias, snake), s.Sensitive
			if s.Form == fieldspec.Omitted {
				continue
			}
		}
		all = append(all, m)
	}
	rank := func(m member) int { return map[bool]int{true: 1}[tjtypes.IsObservation(m.Schema)] }
	slices.SortStableFunc(all, func(a, b member) int { return rank(a) - rank(b) })
	return all
}

// nameFields gives an alias to each field of a block whose own name cannot serve.
func (s settler) nameFields(block tfschema.Node) {
	members := s.r.members(block)
	if !s.mayClash(block, members) {
		return
	}
	names := fieldNames{"DeepCopy": "a generated method", "DeepCopyInto": "a generated method"}
	if block.Path == "" {
		names["ID"], names["id"] = "the field id", "the field id"
	}
	// upjet's builder goes by the schema's keys, which aliases become.
	keys := map[string]bool{}
	for _, m := range members {
		keys[m.Name] = true
	}
	var chosen, displaced []member
	reasons := map[string]string{}
	for _, m := range members {
		switch n := m.names(); {
		case s.settings[m.Path].Name != "":
			chosen = append(chosen, m)
		case !taggable.MatchString(m.Name): // It is reported.
		case !goable.MatchString(m.Name):
			displaced, reasons[m.Path] = append(displaced, m), "its own name is no Go name"
		case m.sensitive && tjtypes.IsObservation(m.Schema): // It has no Go field.
		case names.owner(n) != "":
			displaced, reasons[m.Path] = append(displaced, m), "its own name clashes with "+names.owner(n)
		default:
			names.take(n, "the field "+m.Path)
		}
	}
	free := func(m member) bool { return names.owner(m.names()) == "" && (m.snake == m.Name || !keys[m.snake]) }
	rename := func(m member, reason string) {
		names.take(m.names(), "the field "+m.Path)
		keys[m.snake] = true
		s.rename(m, reason)
	}
	for _, m := range chosen {
		m.snake = s.settings[m.Path].Name
		if !free(m) {
			s.at(s.r.name, m.Path).fail("the name %s clashes with %s: choose another", m.snake, cmp.Or(names.owner(m.names()), "another field"))
		}
		rename(m, "the name is set on the field")
	}
	for _, m := range displaced {
		stem := strings.Trim(notASCII.ReplaceAllString(m.Name, "_"), "_") + "_field"
		if !goable.MatchString(stem) {
			stem = "field_" + strings.TrimSuffix(stem, "_field")
		}
		m.snake = strings.TrimPrefix(stem, "_")
		for i := 2; !free(m); i++ {
			m.snake = fmt.Sprintf("%s_%d", strings.TrimPrefix(stem, "_"), i)
		}
		rename(m, reasons[m.Path])
	}
}

// mayClash spares nearly every block the cost of making its names.
func (s settler) mayClash(block tfschema.Node, members []member) bool {
	seen := map[string]bool{"deepcopy": true, "deepcopyinto": true, "id": block.Path == ""}
	for _, m := range members {
		letters := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(m.Name, "_", ""), "-", ""))
		if seen[letters] || (m.sensitive && seen[letters+"secretref"]) || s.settings[m.Path].Name != "" || !goable.MatchString(m.Name) {
			return true
		}
		seen[letters], seen[letters+"secretref"] = true, m.sensitive || seen[letters+"secretref"]
	}
	return false
}

func (s settler) rename(m member, reason string) {
	if _, overridden := s.r.override(m.Path); overridden {
		s.at(s.r.name, m.Path).fail("the field needs another name (%s), and OverrideScalarFieldType goes by its own: remove the override", reason)
	}
	was := s.r.settled[m.Path]
	if was == nil {
		was = &settled{Change: fieldspec.Change{Sensitive: m.sensitive}, field: m.Schema}
		s.r.settled[m.Path] = was
	}
	was.Alias, was.name, was.reason = m.snake, m.names()[0], strings.TrimPrefix(was.reason+"; "+reason, "; ")
}

func (names fieldNames) owner(spellings []string) (owner string) {
	for _, s := range spellings {
		owner = cmp.Or(owner, names[s])
	}
	return owner
}

func (names fieldNames) take(spellings []string, owner string) {
	for _, s := range spellings {
		names[s] = owner
	}
}
