package direct

import (
	"cmp"
	"encoding/json"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// timeouts returns those of the author's that the resource takes.
func (r *route) timeouts() map[string]time.Duration {
	declared := r.resource.Block.Fields[schema.TimeoutsConfigKey]
	if declared == nil || !declared.Type.IsObjectType() {
		return nil
	}
	t := r.job.Config.OperationTimeouts
	all := map[string]time.Duration{
		schema.TimeoutCreate: t.Create, schema.TimeoutRead: t.Read, schema.TimeoutUpdate: t.Update, schema.TimeoutDelete: t.Delete,
	}
	maps.DeleteFunc(all, func(name string, d time.Duration) bool { return d == 0 || !declared.Type.HasAttribute(name) })
	return all
}

func (r *route) addTimeouts(parameters map[string]any) {
	texts := map[string]any{}
	for name, d := range r.timeouts() {
		texts[name] = d.String()
	}
	if len(texts) > 0 {
		parameters[schema.TimeoutsConfigKey] = texts
	}
}

// withTimeouts edits a private state. An SDKv2 plugin goes by that to read and to delete, since those have no configuration.
func (r *route) withTimeouts(private []byte) []byte {
	timeouts := r.timeouts()
	var values map[string]json.RawMessage
	_ = json.Unmarshal(private, &values) // It may be empty.
	isSDKs := len(values) == 0 || values[schema.TimeoutKey] != nil || values["schema_version"] != nil
	if len(timeouts) == 0 || !isSDKs {
		return private
	}

	var earlier map[string]time.Duration
	_ = json.Unmarshal(values[schema.TimeoutKey], &earlier) // There may be none.
	for name, d := range earlier {
		timeouts[name] = cmp.Or(timeouts[name], d)
	}
	edited := map[string]json.RawMessage{}
	maps.Copy(edited, values)
	edited[schema.TimeoutKey], _ = json.Marshal(timeouts) // Numbers and JSON always encode.
	private, _ = json.Marshal(edited)
	return private
}
