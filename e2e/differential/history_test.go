package differential

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
)

// A history makes its steps from a seed. An odd one does without late initialization, so that a field can be unset.
type history struct {
	dice *rand.Rand
	// These are JSON: the usual management policies, initProvider, and the fields of forProvider.
	policies, initial string
	fields            map[string]string
	begun             bool
}

type step struct {
	title string
	do    func(*testing.T, side)
}

func newHistory(seed uint64) *history {
	h := &history{dice: rand.New(rand.NewPCG(seed, 22)), policies: `"*"`, initial: "{}", fields: map[string]string{"region": `"north"`}}
	if seed%2 == 1 {
		h.policies = `"Observe", "Create", "Update", "Delete"`
	}
	if h.dice.IntN(2) == 0 {
		h.initial = `{"note": "initial", "size": 7, "enabled": true, "tags": {"born": "first"}}`
	}
	return h
}

func (h *history) pick(choices ...string) string {
	return choices[h.dice.IntN(len(choices))]
}

// some returns a JSON list of a few different elements.
func (h *history) some(keys []string, element func(key string) string) string {
	var elements []string
	for _, i := range h.dice.Perm(len(keys))[:h.dice.IntN(len(keys)+1)] {
		elements = append(elements, element(keys[i]))
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func (h *history) values() map[string]func() string {
	return map[string]func() string{
		"note":    func() string { return h.pick(`"a"`, `"${b}"`, `"ü"`) },
		"size":    func() string { return h.pick("1", "3", "9007199254740993") },
		"ratio":   func() string { return h.pick("0.1", "2", "1e-7") },
		"enabled": func() string { return h.pick("true", "false") },
		"zone":    func() string { return h.pick(`"east"`, `"west"`) },
		"tags":    func() string { return h.pick(`{"a": "1"}`, `{"a": "2", "b.c": ""}`, `{"d": "3"}`) },
		"hosts":   func() string { return h.some([]string{`"x"`, `"y"`, `"z"`}, func(host string) string { return host }) },
		"rule": func() string {
			return h.some([]string{"22", "80", "443"}, func(port string) string {
				return `{"port": ` + port + h.pick("", `, "protocol": "udp"`) + h.pick("", `, "limit": [{}]`, `, "limit": [{"burst": 5}]`) + "}"
			})
		},
		"member": func() string {
			return h.some([]string{`"ann"`, `"bob"`, `"cy"`}, func(login string) string {
				return `{"login": ` + login + h.pick("", `, "role": "admin"`) + "}"
			})
		},
	}
}

// next returns the first step, or one at random.
func (h *history) next() step {
	policies, values := h.policies, h.values()
	names := slices.Sorted(maps.Keys(values))
	switch roll := h.dice.IntN(12); {
	case !h.begun:
		h.begun = true
		for _, name := range names {
			if h.dice.IntN(2) == 0 {
				h.fields[name] = values[name]()
			}
		}
	case roll < 2:
		drift := h.pick(`{"note": "drifted"}`, `{"size": 99, "zone": "moved"}`, `{"tags": {"born": "again", "e": "4"}}`, `{"hosts": ["w"]}`,
			`{"member": [{"login": "eve", "role": "owner", "token": "hers"}]}`, `{"rule": []}`)
		return step{"drift " + drift, func(_ *testing.T, s side) { s.vendor.Drift("record", s.Name, drift) }}
	case roll < 3:
		return h.refusedReplacement()
	case roll < 5:
		delete(h.fields, h.pick(slices.Sorted(maps.Keys(h.fields))...))
		h.fields["region"] = `"north"`
	default:
		for range 1 + h.dice.IntN(2) {
			name := h.pick(slices.Concat(names, []string{"rule", "member"})...)
			h.fields[name] = values[name]()
		}
		if roll >= 10 {
			policies = h.pick(`"Observe"`, `"Observe", "Delete"`, `"Observe", "LateInitialize"`, `"Observe", "Update"`,
				`"Observe", "Create", "Delete"`, `"Observe", "Create", "Update", "LateInitialize"`)
		}
	}
	return h.apply(policies)
}

func (h *history) apply(policies string) step {
	var fields string
	for _, name := range slices.Sorted(maps.Keys(h.fields)) {
		fields += fmt.Sprintf(", %q: %s", name, h.fields[name])
	}
	rest := `"managementPolicies": [` + policies + `], "initProvider": ` + h.initial + ","
	return step{rest + fields, func(t *testing.T, s side) {
		const manifest = `{"apiVersion": %q, "kind": %q, "metadata": {"namespace": %q, "name": %q},
			"spec": {%s "forProvider": {"name": %[4]q%[6]s}}}`
		rig.Must(t, s.cluster.ServerSideApply(t, fmt.Sprintf(manifest, s.APIVersion, s.Kind, s.Namespace, s.Name, rest, fields), true))
	}}
}

func (h *history) refusedReplacement() step {
	h.fields["region"] = `"south"`
	move := h.apply(h.policies)
	h.fields["region"] = `"north"`
	back := h.apply(h.policies)
	return step{"another region, and back", func(t *testing.T, s side) {
		move.do(t, s)
		s.WaitCondition(t, "Synced", "False", `spec.forProvider.region is "south" where the vendor has "north"`)
		back.do(t, s)
	}}
}
