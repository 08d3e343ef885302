package main

import (
	"encoding/json"
	"fmt"
	"log"
)

// scaling grows what is most likely to be quadratic: the resources of one API
// group, and the references of one resource. The small sizes are large enough
// for fixed costs not to hide that.
func scaling(b *bench) error {
	for _, s := range []struct {
		measure    string
		small, big [2]int
	}{
		{"100 and 1,000 resources in one group", [2]int{100, 3}, [2]int{1000, 3}},
		{"200 and 2,000 references in one resource", [2]int{1, 200}, [2]int{1, 2000}},
	} {
		log.Print(s.measure)
		var runs []cost
		for _, size := range [][2]int{s.small, s.big} {
			in, err := b.synthetic(size[0], size[1])
			if err != nil {
				return err
			}
			c, err := b.fromScratch(in)
			if err != nil {
				return err
			}
			runs = append(runs, c)
		}
		b.report.grew(s.measure, runs[0].wall, runs[1].wall, target{atMost: 12})
		b.report.grew("Their CPU time", runs[0].cpu, runs[1].cpu, target{})
	}
	return nil
}

func (b *bench) fromScratch(in input) (cost, error) {
	var runs costs
	for range b.runs {
		m, err := b.newModule("ours", in)
		if err == nil {
			err = runs.add(m.generate(in))
		}
		if err != nil {
			return cost{}, err
		}
	}
	return runs.median(), nil
}

// synthetic makes a provider whose resources each have ten strings and some
// references to the next resource.
func (w *workshop) synthetic(resources, references int) (in input, err error) {
	type attribute struct {
		Type     string `json:"type"`
		Optional bool   `json:"optional"`
	}
	type block struct {
		Attributes map[string]attribute `json:"attributes"`
	}
	in.config = config{Prefix: "demo", Module: "example.com/provider-demo", Scopes: []string{"cluster"}, Resources: map[string]resource{}}
	schemas := map[string]json.RawMessage{}
	name := func(i int) string { return fmt.Sprintf("demo_group_thing%d", i%resources) }
	for i := range resources {
		attributes, refs := map[string]attribute{}, map[string]map[string]string{}
		for j := range 10 {
			attributes[fmt.Sprintf("text%d", j)] = attribute{"string", true}
		}
		for j := range references {
			field := fmt.Sprintf("peer%d_id", j)
			attributes[field], refs[field] = attribute{"number", true}, map[string]string{"terraformName": name(i + 1)}
		}
		in.config.Resources[name(i)] = resource{References: refs}
		schemas[name(i)], err = json.Marshal(map[string]block{"block": {attributes}})
		if err != nil {
			return in, err
		}
	}
	in.schema, err = w.writeSchema(schemas)
	return in, err
}
