package definition

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/typedref/typedref/internal/schema/schemafile"
)

// A Converter makes a resource's schema as the configurators get it. A running provider
// keeps one, so it holds only what that takes of a Config.
type Converter struct {
	timeouts, writeOnlySecrets bool
	fields                     map[string]map[string]Field
}

// NewConverter returns the one that Build uses.
func NewConverter(c Config) Converter {
	converter := Converter{timeouts: c.Timeouts, writeOnlySecrets: c.WriteOnlySecrets, fields: map[string]map[string]Field{}}
	for name, r := range c.All() {
		if len(r.Fields) > 0 {
			converter.fields[name] = r.Fields
		}
	}
	return converter
}

// Convert also returns the versions of write-only arguments that it has taken out, by those arguments' paths.
func (c Converter) Convert(name string, raw json.RawMessage) (tf *schema.Resource, versions map[string]string, err error) {
	tf, err = schemafile.Convert(name, raw, c.timeouts)
	if err == nil && c.writeOnlySecrets {
		versions = hideWriteOnly(tf, byPath(c.fields[name]))
	}
	return tf, versions, err
}
