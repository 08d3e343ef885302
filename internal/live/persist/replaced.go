package persist

import (
	"maps"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/live/record"
)

// rememberedFor is longer than a poll takes.
const rememberedFor = 48 * time.Hour

// records has each object's last, since kubectl replace takes the annotation away, and
// what the vendor gets must not depend on the tool. Their text is shared with the manager's cache.
type records struct {
	byUID *cache.Expiring
}

type remembered struct {
	generation  int64
	annotations map[string]string
}

func newRecords() records {
	return records{cache.NewExpiring()}
}

func (all records) remember(mg resource.Managed) {
	if mg.GetUID() == "" || mg.GetAnnotations()[record.Annotation] == "" {
		all.byUID.Delete(mg.GetUID())
		return
	}
	all.byUID.Set(mg.GetUID(), remembered{mg.GetGeneration(), maps.Clone(mg.GetAnnotations())}, rememberedFor)
}

func (all records) has(mg resource.Managed) bool {
	_, found := all.byUID.Get(mg.GetUID())
	return found
}

// restore puts back a record that has been removed, and reports whether more went with it.
func (all records) restore(mg resource.Managed) (replaced bool) {
	found, _ := all.byUID.Get(mg.GetUID())
	last, known := found.(remembered)
	if !known || mg.GetAnnotations()[record.Annotation] != "" || mg.GetGeneration() < last.generation {
		return false
	}
	meta.AddAnnotations(mg, map[string]string{record.Annotation: last.annotations[record.Annotation]})
	for key := range last.annotations {
		if _, stays := mg.GetAnnotations()[key]; !stays {
			return true
		}
	}
	// A manifest has none of the provider's annotations, so one that stays shows a mere edit.
	return mg.GetGeneration() != last.generation && mg.GetAnnotations()[applied.Annotation] == ""
}
