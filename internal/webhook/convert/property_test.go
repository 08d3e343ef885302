package convert

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/webhook/kept"
)

var seeds = flag.Uint64("seeds", 1000, "how many pairs of schemas to try")

type random struct{ *rand.Rand }

func pick[T any](r random, from ...T) T { return from[r.IntN(len(from))] }

func (r random) typ(leaf string) string {
	return fmt.Sprintf(pick(r, "%s", "%s", "%s", "list(%s)", "list(%s)", "set(%s)", "map(%s)", "list(list(%s))", "map(list(%s))"), leaf)
}

// pairs has fields that are retyped, renamed, removed and added, in blocks too.
func (r random) pairs(was, is string, depth int) (all []fieldspec.Pair) {
	leaf := func() string {
		return pick(r, "string", "string", "number", "integer", "bool", "json", "SecretKeySelector")
	}
	for i := range 1 + r.IntN(4) {
		old, now := fmt.Sprint(was, ".f", i), fmt.Sprint(is, pick(r, ".f", ".f", ".g"), i)
		switch n := r.IntN(7); {
		case n == 0:
			all = append(all, fieldspec.Pair{old, r.typ(leaf()), "", ""})
		case n == 1:
			all = append(all, fieldspec.Pair{"", "", now, r.typ(leaf())})
		case n < 4 && depth > 0:
			block := func() string { return pick(r, "object", "list(object)", "list(object)", "map(object)") }
			all = append(append(all, fieldspec.Pair{old, block(), now, block()}), r.pairs(old, now, depth-1)...)
		default:
			all = append(all, fieldspec.Pair{old, r.typ(leaf()), now, r.typ(leaf())})
		}
	}
	return all
}

func (r random) value(f *field, s side, t typ) any {
	switch {
	case t.isList():
		list := []any{}
		for range pick(r, 0, 1, 1, 2, 3) {
			v := r.value(f, s, t.element())
			if !t.isSet() || !slices.ContainsFunc(list, func(other any) bool { return same(other, v) }) {
				list = append(list, v)
			}
		}
		return list
	case t.isMap():
		entries := map[string]any{}
		for range r.IntN(3) {
			entries[pick(r, "a", "b.c", "")] = r.value(f, s, t.element())
		}
		return entries
	case t == fieldspec.PairObject:
		fields := map[string]any{"same": pick(r, "a", "b")}
		for _, c := range f.below {
			if c.name[s] != "" && (r.IntN(5) > 0 || c.name[s] == "spec" || c.name[s] == "forProvider") {
				fields[c.name[s]] = r.value(c, s, c.typ[s])
			}
		}
		return fields
	case t == fieldspec.PairJSON:
		return r.value(f, s, typ(r.typ(pick(r, "string", "number", "bool"))))
	}
	return pick(r, map[typ][]any{
		"string":            {"", "0", "1", "010", "1e2", "1.5", "true", "x", "9007199254740993"},
		"number":            {json.Number("0"), json.Number("1"), json.Number("1.5"), json.Number("1e+21"), json.Number("1e-07")},
		"integer":           {json.Number("0"), json.Number("1"), json.Number("-7"), json.Number("9007199254740993")},
		"bool":              {true, false},
		"SecretKeySelector": {map[string]any{"name": "s"}},
	}[t]...)
}

// fits is what an API server and a Go client ask of a value.
func fits(f *field, s side, t typ, v any) bool {
	list, isList := v.([]any)
	fields, isObject := v.(map[string]any)
	each := func(all []any) bool {
		return !slices.ContainsFunc(all, func(e any) bool { return !fits(f, s, t.element(), e) })
	}
	switch {
	case t.isList():
		for i, e := range list {
			isList = isList && (!t.isSet() || !slices.ContainsFunc(list[:i], func(other any) bool { return same(other, e) }))
		}
		return isList && each(list)
	case t.isMap():
		return isObject && each(slices.Collect(maps.Values(fields)))
	case t == fieldspec.PairObject:
		for name, e := range fields {
			c := f.child(s, name)
			isObject = isObject && (name == "same" || (c != nil && fits(c, s, c.typ[s], e)))
		}
		return isObject
	case t == fieldspec.PairInteger:
		n, _ := v.(json.Number)
		_, err := number.Int64(n.String())
		return err == nil && number.IsInteger(n.String())
	}
	return t == fieldspec.PairJSON || (t.isSecret() && isObject) || (t.isPrimitive() && t == typeOf(v))
}

func TestRandomSchemasConvertAndComeBack(t *testing.T) {
	versions, named := [2]string{"v1", "v2"}, 0
	for seed := range *seeds {
		r := random{rand.New(rand.NewPCG(seed, 1))}
		pairs := append(pairsOf(), r.pairs(forProvider, forProvider, 2)...)
		k := NewKind("v2", map[string][]fieldspec.Pair{"v1": pairs})
		spec := k.older["v1"].below[0]
		fresh := func(s side) map[string]any { return r.value(spec, s, fieldspec.PairObject).(map[string]any) }

		// Clients of both versions take turns, and each rewrites some arguments.
		at := pick(r, older, current)
		o := objectOf(t, versions[at], "")
		o.Object["spec"] = fresh(at)
		for turn := range 4 {
			other := 1 - at
			converted := to(k, o, versions[other])
			back := to(k, converted, versions[at])
			fail := func(what string) {
				t.Fatalf("seed %d, turn %d: %s\n%q\nfrom %v\nto   %v\nback %v", seed, turn, what, pairs, o, converted, back)
			}
			switch {
			case !fits(spec, other, fieldspec.PairObject, converted.Object["spec"]):
				fail("the result is not of its version's types")
			case !same(o.Object["spec"], back.Object["spec"]):
				fail("the round trip differs")
			case !same(converted.Object["spec"], to(k, back, versions[other]).Object["spec"]):
				fail("a second conversion differs")
			case !namesWhatIsLeftOut(spec.below[0], at, o, converted):
				fail("a value is left out, and not named")
			}
			named += len(kept.Read(converted).Gaps)

			o, at = converted, other
			edit := fresh(at)["forProvider"].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(edit)) {
				switch r.IntN(4) {
				case 0:
					arguments(o)[name] = edit[name]
				case 1:
					delete(arguments(o), name)
				}
			}
		}
	}
	if named == 0 {
		t.Error("no value failed to convert")
	}
}

func namesWhatIsLeftOut(block *field, from side, o, converted *unstructured.Unstructured) bool {
	for _, c := range block.below {
		v := arguments(o)[c.name[from]]
		isNamed := slices.ContainsFunc(kept.Read(converted).Gaps, func(g kept.Gap) bool { return g.From == forProvider+"."+c.name[from] })
		hasValue := false
		for _, e := range object.Values(v) {
			_, isList := e.([]any)
			hasValue = hasValue || (e != nil && !isList)
		}
		if hasValue && arguments(converted)[c.name[1-from]] == nil && !isNamed {
			return false
		}
	}
	return true
}
