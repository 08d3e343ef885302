// Package fieldspec has the three forms of what is special about a field: the
// [Setting] that an author gives it, the [Change] that the Plan makes of that
// and of the schema, and the [Carriage] that generated code tells the connector.
package fieldspec

import (
	"encoding/json"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
)

// The values of Setting.Type.
const (
	TypeInt64   = "int64"
	TypeFloat64 = "float64"
	TypeJSON    = "json"
)

// A Setting settles one field by hand.
type Setting struct {
	Type      string `yaml:"type"`
	Sensitive *bool  `yaml:"sensitive"`
	Omit      bool   `yaml:"omit"`
	// Name is in snake case, and stands for the field's own in Go and in the CRD.
	Name string `yaml:"name"`
}

// config.Resource has no field for settings. They are kept as keys of its
// SchemaElementOptions, which upjet only looks up, by paths that never start so.
const keyPrefix = "typedref:"

type stored struct {
	Path string
	Setting
}

func decode(key string) (s stored, ok bool) {
	text, ok := strings.CutPrefix(key, keyPrefix)
	return s, ok && json.Unmarshal([]byte(text), &s) == nil
}

// Edit changes the setting of one field.
func Edit(r *config.Resource, path string, edit func(*Setting)) {
	next := stored{Path: path}
	for key := range r.SchemaElementOptions {
		if s, ok := decode(key); ok && s.Path == path {
			next = s
			delete(r.SchemaElementOptions, key)
		}
	}
	edit(&next.Setting)
	if r.SchemaElementOptions == nil {
		r.SchemaElementOptions = config.SchemaElementOptions{}
	}
	text, _ := json.Marshal(next) // Strings and bools always encode.
	r.SchemaElementOptions[keyPrefix+string(text)] = &config.SchemaElementOption{}
}

// Settings returns a resource's settings, by path.
func Settings(r *config.Resource) map[string]Setting {
	all := map[string]Setting{}
	for key := range r.SchemaElementOptions {
		if s, ok := decode(key); ok {
			all[s.Path] = s.Setting
		}
	}
	return all
}

// IsSensitive returns whether the field is sensitive, given what its schema says.
func (s Setting) IsSensitive(inSchema bool) bool {
	if s.Sensitive != nil {
		return *s.Sensitive
	}
	return inSchema
}

const unnamedKey = keyPrefix + "unnamed is absent"

// SetUnnamedIsAbsent tells the connector not to read a resource that has no ID yet.
// upjet reads it with the ID "", which an SDKv2 provider ignores, and which a Plugin
// Framework provider sends to its vendor.
func SetUnnamedIsAbsent(r *config.Resource) {
	r.SchemaElementOptions[unnamedKey] = &config.SchemaElementOption{}
}

// UnnamedIsAbsent reports whether that was done.
func UnnamedIsAbsent(r *config.Resource) bool {
	return r.SchemaElementOptions[unnamedKey] != nil
}

const fromNewKey = keyPrefix + "from new"

// SetFromNew marks a resource of a provider that typedref new made. Its text is all
// verbatim, and it is late-initialized only when it is taken over.
func SetFromNew(r *config.Resource) {
	r.SchemaElementOptions[fromNewKey] = &config.SchemaElementOption{}
}

// FromNew reports whether that was done.
func FromNew(r *config.Resource) bool {
	return r.SchemaElementOptions[fromNewKey] != nil
}

const replaceKey = keyPrefix + "replace"

// SetReplaces has an object replaced when a change needs that, unless its annotation says otherwise.
func SetReplaces(r *config.Resource) {
	if r.SchemaElementOptions == nil {
		r.SchemaElementOptions = config.SchemaElementOptions{}
	}
	r.SchemaElementOptions[replaceKey] = &config.SchemaElementOption{}
}

// Replaces reports whether that was done.
func Replaces(r *config.Resource) bool {
	return r.SchemaElementOptions[replaceKey] != nil
}
