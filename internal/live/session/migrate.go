package session

import (
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// migrateReferencedFields is for an object that the release cda90e2 has stored. That had the list
// only in the words of the condition References. These are frozen, whatever today's messages say.
func migrateReferencedFields(stored xpv2.Condition) (fields []string) {
	if stored.Reason == "Unresolved" {
		return nil
	}
	for line := range strings.Lines(stored.Message) {
		if rest, isList := strings.CutPrefix(line, "other fields with references: "); isList {
			fields = append(fields, strings.Split(rest, ", ")...)
		} else if at, _, isFinding := strings.Cut(line, ": "); isFinding && strings.HasPrefix(at, "spec.") {
			fields = append(fields, topOf(at))
		}
	}
	return fields
}
