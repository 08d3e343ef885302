package record

import (
	"encoding/json"
	"maps"
	"slices"
)

// Version 1 kept appended lists and maps in Annotation, and fillings here.
const filledAnnotation = "typedref.github.io/filled"

// An entry1 is what references gave one appended list or map. An empty one
// marks a field that once had references.
type entry1 struct {
	From   string   `json:"from"`
	Values []string `json:"values"`
	// Place is set for a map, whose Keys and Targets run parallel to Values.
	Place   string   `json:"place"`
	Keys    []string `json:"keys"`
	Targets []string `json:"targets"`
}

func readVersion1(resolved, filled string) Record {
	var r Record
	var entries map[string]entry1
	if json.Unmarshal([]byte(resolved), &entries) != nil {
		entries = nil
	}
	if json.Unmarshal([]byte(filled), &r.Lists) != nil {
		r.Lists = nil
	}
	if len(entries)+len(r.Lists) > 0 {
		r.State = Version1
	}
	for _, at := range slices.Sorted(maps.Keys(entries)) {
		switch e := entries[at]; {
		case e.From == "":
			r.Fields = append(r.Fields, Entry{At: at, Emptied: true})
		case e.Place == "":
			r.Fields = append(r.Fields, Entry{At: at, Values: e.Values, Appended: true, Partial: e.From == "partial", Fingerprint: e.From})
		default:
			for i := range min(len(e.Keys), len(e.Values), len(e.Targets)) {
				r.Fields = append(r.Fields,
					Entry{At: KeyAt(at, e.Keys[i]), Asks: Digest(e.Targets[i]), Values: e.Values[i : i+1], Targets: e.Targets[i : i+1]})
			}
		}
	}
	return r
}
