package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pkg/errors"
)

// suggestions measures suggest on a real schema, and on ten copies of it in one. That
// is its worst case, since each field then fits ten times as many kinds.
func suggestions(b *bench) error {
	const measure = "`suggest`, on grafana and on ten of it"
	log.Print(measure)
	grafana, err := loadEntry("grafana")
	if err != nil {
		return err
	}
	var medians []cost
	for _, n := range []int{1, 10} {
		in, err := b.copies(grafana, n)
		if err != nil {
			return err
		}
		m, err := b.newModule("ours", in)
		if err != nil {
			return err
		}
		var runs costs
		for range b.runs {
			if err := runs.add(m.typedref("suggest", in)); err != nil {
				return err
			}
		}
		medians = append(medians, runs.median())
	}
	b.report.grew(measure, medians[0].wall, medians[1].wall, target{atMost: 12})
	b.report.grew("Their CPU time", medians[0].cpu, medians[1].cpu, target{})
	return nil
}

// copies makes a provider that has each resource n times, as a service each.
func (w *workshop) copies(in input, n int) (input, error) {
	var file struct {
		Providers map[string]struct {
			Resources map[string]json.RawMessage `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	text, err := os.ReadFile(in.schema)
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return in, errors.Wrap(err, "cannot read the schema")
	}
	schemas := map[string]json.RawMessage{}
	for _, provider := range file.Providers {
		for name, schema := range provider.Resources {
			for i := range n {
				schemas[strings.Replace(name, "_", fmt.Sprintf("_svc%c_", 'a'+i), 1)] = schema
			}
		}
	}
	in.schema, err = w.writeSchema(schemas)
	if err != nil {
		return in, err
	}
	return w.initial(in)
}
