package direct

import (
	"cmp"
	"encoding/json"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// addTimeouts adds those of the author's that the resource takes and the spec leaves open. It returns all.
func (r *caller) addTimeouts(parameters map[string]any) map[string]time.Duration {
	declared := r.resource.Block.Fields[schema.TimeoutsConfigKey]
	if declared == nil || !declared.Type.IsObjectType() {
		return nil
	}
	t, texts := r.job.Config.OperationTimeouts, map[string]any{}
	for name, d := range map[string]time.Duration{
		schema.TimeoutCreate: t.Create, schema.TimeoutRead: t.Read, schema.TimeoutUpdate: t.Update, schema.TimeoutDelete: t.Delete,
	} {
		if d != 0 && declared.Type.HasAttribute(name) {
			texts[name] = d.String()
		}
	}
	usersOwn, _ := parameters[schema.TimeoutsConfigKey].(map[string]any)
	maps.Copy(texts, usersOwn)
	if len(texts) == 0 {
		return nil
	}

	parameters[schema.TimeoutsConfigKey] = texts
	timeouts := map[string]time.Duration{}
	for name, v := range texts {
		text, _ := v.(string)
		if d, err := time.ParseDuration(text); err == nil { // The plugin names one that is wrong.
			timeouts[name] = d
		}
	}
	return timeouts
}

// patience is enough for a replacement, and lets the plugin be the one to report a timeout.
func patience(timeouts map[string]time.Duration) time.Duration {
	const ample = 24 * time.Hour
	total := time.Minute
	for _, d := range timeouts {
		total += min(d, ample)
	}
	return total
}

// withTimeouts edits a private state. An SDKv2 plugin goes by that to read and to delete, since those have no configuration.
func (r *route) withTimeouts(private []byte) []byte {
	if len(r.request.timeouts) == 0 {
		return private
	}
	var values map[string]json.RawMessage
	_ = json.Unmarshal(private, &values) // It may be empty.
	id := r.resource.Block.Fields["id"]
	hasSDKsID := id != nil && id.Optional && id.Computed
	isSDKs := (len(values) == 0 && hasSDKsID) || values[schema.TimeoutKey] != nil || values["schema_version"] != nil
	if !isSDKs {
		return private
	}

	timeouts := maps.Clone(r.request.timeouts)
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
