package connector

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/pkg/errors"

	"github.com/typedref/typedref/internal/connector/settings"
	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/schema/fieldspec"
	"github.com/typedref/typedref/internal/schema/tfvalue"
)

// withKeys adds the keys of typedref.yaml to a connection Secret. Those of the author's own function win.
func (j *Job) withKeys(get config.AdditionalConnectionDetailsFn) config.AdditionalConnectionDetailsFn {
	if len(j.Traits.ConnectionKeys) == 0 {
		return get
	}
	isNamespaced := j.Resource.GetNamespace() != ""
	return func(state map[string]any) (details map[string][]byte, err error) {
		own := map[string][]byte{}
		if get != nil {
			own, err = get(state)
		}

		details = map[string][]byte{}
		for _, k := range j.Traits.ConnectionKeys {
			if v := j.valueFor(k, state); v != nil && (!isNamespaced || !j.isOthersSecret(k)) {
				details[k.Key] = asText(v)
			}
		}
		maps.Copy(details, own)
		return details, err
	}
}

func (j *Job) valueFor(k fieldspec.ConnectionKey, state map[string]any) any {
	if k.IsSetting {
		return onlyValue(j.Setup.Settings(), k.Path)
	}
	s := j.Carried.Schema(k.Path)
	return tfvalue.Shown(j.Carried.FromState(onlyValue(state, k.Path), s), s)
}

// onlyValue follows a path whose blocks have at most one element.
func onlyValue(v any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		if list, _ := v.([]any); len(list) == 1 {
			v = list[0]
		}
		block, _ := v.(map[string]any)
		v = block[name]
	}
	return v
}

func asText(v any) []byte {
	if text, isText := v.(string); isText {
		return []byte(text)
	}
	if digits, isNumber := number.Text(v); isNumber {
		return []byte(digits)
	}
	text, _ := json.Marshal(v) // It was decoded from JSON.
	return text
}

// isOthersSecret reports whether a key would hand a namespace a credential of the whole cluster's.
func (j *Job) isOthersSecret(k fieldspec.ConnectionKey) bool {
	from := j.Setup.ProviderConfig()
	return k.IsSetting && from != nil && from.GetNamespace() == "" && settings.IsFromSecret(from, k.Path)
}

// warnOfWithheldKeys is for an object that has been found.
func (j *Job) warnOfWithheldKeys() {
	owner, isNamespaced := j.Resource.(xpresource.LocalConnectionSecretWriterTo)
	if !isNamespaced || owner.GetWriteConnectionSecretToReference() == nil {
		return
	}
	for _, k := range j.Traits.ConnectionKeys {
		if j.isOthersSecret(k) {
			j.Guard.Event(j.Resource, event.Warning(eventKeyWithheld, errors.Errorf("the connection Secret lacks %s, since that is a "+
				"credential of a ClusterProviderConfig: to get it, use a ProviderConfig in this namespace", k.Key)))
		}
	}
}
