package fieldspec

import (
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"
)

// ConversionsMethod is the generated method that returns, for each older API version of a kind, its pairs with the current one.
const ConversionsMethod = "TypedrefConversions"

// A Pair is a field that differs between two API versions, or leads to one that does. It has the field's path and type in
// the older version, and then in the current one. Both are empty in a version that lacks the field.
//
// A path has no indices. A type is one of those below, or the name of a Go type, inside any list(…), set(…) and map(…).
type Pair = [4]string

// The types of a Pair.
const (
	PairString  = "string"
	PairNumber  = "number"
	PairInteger = "integer"
	PairBool    = "bool"
	PairJSON    = "json"
	PairObject  = "object"
	// PairPath is text that names a field below forProvider.
	PairPath = "path"
	// PairSensitive has no path. It is a field of the status that now goes only into the connection Secret.
	PairSensitive = "sensitive"
)

const renamePrefix = keyPrefix + "renamed "

// SetRenamed says that a field has another path than in an older API version.
func SetRenamed(r *config.Resource, from, to string) {
	if r.SchemaElementOptions == nil {
		r.SchemaElementOptions = config.SchemaElementOptions{}
	}
	r.SchemaElementOptions[renamePrefix+from+" "+to] = &config.SchemaElementOption{}
}

// Renames returns today's paths by the older ones.
func Renames(r *config.Resource) map[string]string {
	renames := map[string]string{}
	for key := range r.SchemaElementOptions {
		if paths, isRename := strings.CutPrefix(key, renamePrefix); isRename {
			from, to, _ := strings.Cut(paths, " ")
			renames[from] = to
		}
	}
	return renames
}
