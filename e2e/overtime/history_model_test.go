package overtime

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A field is named as in the manifest, or by its sort.
type field string

const (
	oneField      field = "poolId"
	statusField   field = "size"
	listField     field = "poolIds"
	setField      field = "tags"
	joinedField   field = "query"
	appendedField field = "moreIds"
	keyField      field = "a key"
	blockField    field = "in a block"
)

func allFields() []field {
	return []field{oneField, statusField, listField, setField, joinedField, appendedField, keyField, blockField}
}

func (f field) isSingle() bool {
	return f == oneField || f == statusField || f == keyField || f == blockField
}

// A poolName is shared when the pool is in another namespace than the Thing.
type poolName struct {
	name   string
	shared bool
}

// A pool has its ID as its size too. A lost one has left the cluster, and not the vendor.
type pool struct {
	id   int
	team string
	lost bool
}

// A wish is what the manifest says of one field.
type wish struct {
	literal []int
	refs    []string
	team    string
	shared  bool
}

func (w wish) asks() bool {
	return len(w.refs) > 0 || w.team != ""
}

func (w wish) named() (names []poolName) {
	for _, name := range w.refs {
		names = append(names, poolName{name, w.shared})
	}
	return names
}

// values are a Thing's, at the vendor.
type values map[field][]int

// A model says what the vendor must have. It knows nothing of tools.
type model struct {
	pools  map[poolName]*pool
	wishes map[field]wish
	// chosen has each selector's choice, and the target of a single reference, which a later selector prefers.
	chosen map[field][]poolName
}

// live returns the pools that are in the cluster, by name. An empty team is any.
func (m *model) live(team string, shared bool) []poolName {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(m.pools)), func(n poolName) bool {
		return m.pools[n].lost || n.shared != shared || (team != "" && m.pools[n].team != team)
	})
	slices.SortFunc(names, func(a, b poolName) int { return cmp.Compare(a.name, b.name) })
	return names
}

func (m *model) isLost(n poolName) bool {
	return m.pools[n] != nil && m.pools[n].lost
}

func (m *model) isHidden(f field) bool {
	return f != appendedField && len(m.wishes[f].literal) > 0
}

// edit lets go of the missing targets that another selector chose.
func (m *model) edit(f field, w wish) {
	if was := m.wishes[f]; was.team != w.team || was.shared != w.shared {
		m.chosen[f] = slices.DeleteFunc(m.chosen[f], m.isLost)
	}
	m.wishes[f] = w
}

// choose brings the selectors up to date.
func (m *model) choose() {
	for f, w := range m.wishes {
		if m.isHidden(f) || (w.team == "" && !f.isSingle()) {
			m.chosen[f] = nil
			continue
		}
		if w.team == "" {
			m.chosen[f] = w.named()
			continue
		}
		matches := m.live(w.team, w.shared)
		kept := slices.DeleteFunc(m.chosen[f], func(n poolName) bool { return !m.isLost(n) && !slices.Contains(matches, n) })
		m.chosen[f] = slices.Concat(kept, matches)
		if f.isSingle() {
			m.chosen[f] = m.chosen[f][:1]
		}
		slices.SortFunc(m.chosen[f], func(a, b poolName) int { return m.pools[a].id - m.pools[b].id })
		m.chosen[f] = slices.Compact(m.chosen[f])
	}
}

// preferValues is what takes the place of a record that is gone.
func (m *model) preferValues(vendor values) {
	for name, p := range m.pools {
		for f, ids := range vendor {
			if f.isSingle() && slices.Contains(ids, p.id) {
				m.chosen[f] = []poolName{name}
			}
		}
	}
}

// targets returns those that give a field its values.
func (m *model) targets(f field) []poolName {
	switch w := m.wishes[f]; {
	case m.isHidden(f):
		return nil
	case w.team == "":
		return w.named()
	default:
		return slices.Concat(w.named(), m.chosen[f])
	}
}

func (m *model) values() values {
	all := values{}
	for f, w := range m.wishes {
		ids := slices.Clone(w.literal)
		for _, n := range m.targets(f) {
			if !slices.Contains(ids, m.pools[n].id) {
				ids = append(ids, m.pools[n].id)
			}
		}
		if f == setField {
			slices.Sort(ids)
		}
		if len(ids) > 0 {
			all[f] = ids
		}
	}
	return all
}

// reports says whether the condition References must be False.
func (m *model) reports() bool {
	return slices.ContainsFunc(allFields(), func(f field) bool {
		return (m.isHidden(f) && m.wishes[f].asks()) || slices.ContainsFunc(m.targets(f), m.isLost)
	})
}

// forProvider is the inside of that field, as YAML.
func (m *model) forProvider() string {
	var parts []string
	for _, f := range allFields() {
		parts = append(parts, m.wishes[f].yaml(f)...)
	}
	return strings.Join(parts, ", ")
}

func (w wish) yaml(f field) (parts []string) {
	namespace := ""
	if w.shared {
		namespace = ", namespace: shared"
	}
	var literals, refs []string
	for _, id := range w.literal {
		literals = append(literals, strconv.Itoa(id))
	}
	for _, name := range w.refs {
		refs = append(refs, "{name: $"+name+namespace+"}")
	}

	name, literal, ref, separator := string(f), ": [%s]", "Refs: [%s]", ", "
	switch f {
	case oneField, statusField:
		literal, ref = ": %s", "Ref: %s"
	case blockField:
		name, literal, ref = string(oneField), ": %s", "Ref: %s"
	case keyField:
		name, literal, ref = "owners", ": {k: %s}", "Refs: {k: %s}"
	case joinedField:
		literal, separator = ": '%s'", "+"
	case setField:
		literal, separator = ": ['%s']", "', '"
	}
	if len(literals) > 0 {
		parts = append(parts, name+fmt.Sprintf(literal, strings.Join(literals, separator)))
	}
	if len(refs) > 0 {
		parts = append(parts, name+fmt.Sprintf(ref, strings.Join(refs, ", ")))
	}
	if w.team != "" {
		parts = append(parts, name+"Selector: {matchLabels: {team: $"+w.team+"}"+namespace+"}")
	}
	if f == blockField {
		return []string{"rule: [{" + strings.Join(append(parts, "note: kept"), ", ") + "}]"}
	}
	return parts
}
