package config

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/schemafile"
	"github.com/typedref/typedref/internal/text/spell"
)

// AddDataSources gives a provider a kind that only reads for each of some data sources. schemaJSON is the output of
// `terraform providers schema -json`. They need pipeline.Direct.
//
// Call it before ConfigureResources. Configurators and references then know datadog_user as "data.datadog_user".
// The provider's default resource options apply, and then the kind gets the suffix Lookup.
func AddDataSources(p *config.Provider, schemaJSON []byte, names ...string) error {
	schemas, err := dataSourcesOf(schemaJSON)
	if err != nil {
		return err
	}

	for _, typeName := range names {
		raw, found := schemas[typeName]
		if !found {
			hint := spell.Hint(typeName, slices.Collect(maps.Keys(schemas)), "name one that it has under data_source_schemas")
			return errors.Errorf("the schema has no data source %q: %s", typeName, hint)
		}
		name := fieldspec.DataPrefix + typeName
		tf, err := schemafile.Convert(name, raw, false)
		if err != nil {
			return errors.Wrap(err, name)
		}
		p.Resources[name] = schemafile.Resource(name, tf, nil, p.DefaultResourceOptions...)
	}
	return nil
}

func dataSourcesOf(schemaJSON []byte) (map[string]json.RawMessage, error) {
	var file struct {
		Providers map[string]struct {
			DataSources map[string]json.RawMessage `json:"data_source_schemas"`
		} `json:"provider_schemas"`
	}
	err := json.Unmarshal(schemaJSON, &file)
	providers := slices.Collect(maps.Values(file.Providers))
	if err != nil || len(providers) != 1 {
		return nil, errors.New("the JSON is not the schema of one provider: " + schemafile.MakeSchema)
	}
	return providers[0].DataSources, nil
}
