package resolve

import (
	"maps"
	"slices"
	"strconv"
)

// Map resolves one reference for each key. The annotation records the keys that
// it set, so that they go with their references and literal keys stay.
func Map[V Value, R any](r *Pass, path string, values *map[string]V, refs *map[string]*R, from *Source, at ...Step) {
	if r.turn == writing {
		if res, ok := r.results[locate(path, at)]; ok {
			*values = applyKeys(*values, res)
		}
		return
	}
	place, due := fingerprintAt(path, at), false
	var sum fingerprint // Maps have no order.
	for key, ref := range *refs {
		if ref != nil {
			p := pointerOf(ref)
			_, present := (*values)[key]
			sum += fnvOffset.text(key).pointer(p)
			due = due || !present || p.policy.IsResolvePolicyAlways()
		}
	}
	f := place.number(uint64(sum))
	switch {
	case len(*refs) > 0 && !due && r.ledger.holds(f):
	case len(*refs) == 0 && (len(*values) == 0 || !r.ledger.mentions(place)):
	default:
		pointers := map[string]pointer{}
		for key, ref := range *refs {
			if ref != nil {
				pointers[key] = pointerOf(ref)
			}
		}
		current := make(map[string]string, len(*values))
		for key, v := range *values {
			current[key] = textOf(v)
		}
		r.resolveKeys(locate(path, at), entry{From: f.String(), Place: place.String()}, current, pointers, query{from: from, to: typeOf[V]()})
	}
}

func (r *Pass) resolveKeys(path string, next entry, current map[string]string, refs map[string]pointer, q query) {
	owned := r.ledger.ownedKeys(path, current)
	var res result
	for _, key := range slices.Sorted(maps.Keys(refs)) {
		p := refs[key]
		target := p.kind + "/" + p.namespace + "/" + p.name
		text, present := current[key]
		was, ours := owned[key]
		if present && !ours && !p.policy.IsResolvePolicyAlways() {
			continue // A literal.
		}
		if !present || was != target || p.policy.IsResolvePolicyAlways() {
			q.refs = []pointer{p}
			found, err := r.api.find(q)
			if err != nil {
				r.fail(path+"["+strconv.Quote(key)+"]", err)
			}
			if len(found.values) == 0 {
				continue
			}
			text = found.values[0].text
			res.set, res.values = append(res.set, key), append(res.values, found.values[0])
		}
		delete(owned, key)
		next.Keys, next.Values, next.Targets = append(next.Keys, key), append(next.Values, text), append(next.Targets, target)
	}
	res.removed = slices.Collect(maps.Keys(owned))
	r.keep(path, res)
	if len(refs) > 0 {
		r.ledger.put(path, next)
	}
}

func applyKeys[V Value](values map[string]V, res result) map[string]V {
	if values == nil && len(res.set) > 0 {
		values = make(map[string]V, len(res.set))
	}
	for i, key := range res.set {
		values[key] = fromScalar[V](res.values[i])
	}
	for _, key := range res.removed {
		delete(values, key)
	}
	return values
}

// ownedKeys returns the targets of the keys that references set. A key that
// the user has changed since is a literal.
func (l *ledger) ownedKeys(path string, current map[string]string) map[string]string {
	entries, _ := l.entries() // What cannot be read owns nothing.
	e := entries[path]
	owned := map[string]string{}
	for i := range min(len(e.Keys), len(e.Values), len(e.Targets)) {
		if text, ok := current[e.Keys[i]]; ok && text == e.Values[i] {
			owned[e.Keys[i]] = e.Targets[i]
		}
	}
	return owned
}
