package record

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// reserve is left free for the annotations that Crossplane adds.
	reserve = 1 << 10
	// roomy is as large as a record gets before it is compressed.
	roomy = 32 << 10
)

// Write stores r on o, in place of any annotation of an earlier version.
func Write(o metav1.Object, r Record) error {
	if len(r.Fields)+len(r.Lists)+len(r.Left) == 0 && !r.Follows {
		meta.RemoveAnnotations(o, Annotation, filledAnnotation)
		return nil
	}
	room := validation.TotalAnnotationSizeLimitB - reserve - len(Annotation)
	for key, value := range o.GetAnnotations() {
		if key != Annotation && key != filledAnnotation {
			room -= len(key) + len(value)
		}
	}

	text := r.encode(o, min(room, roomy))
	switch {
	case len(text) <= room:
		meta.RemoveAnnotations(o, filledAnnotation)
		meta.AddAnnotations(o, map[string]string{Annotation: text})
		return nil
	case !slices.ContainsFunc(r.Fields, func(e Entry) bool { return e.HasResolved() }):
		return Write(o, Record{}) // The spec holds all that it would.
	}
	most := slices.MaxFunc(r.Fields, func(a, b Entry) int { return a.size() - b.size() })
	literals := "the values" // One literal hides all references.
	if most.Appended {
		literals = "some of the values"
	}
	return errors.Errorf("%s: with its %d resolved values, the annotation %s takes %d bytes where %d are free, since Kubernetes limits "+
		"all of an object's annotations to %d: write %s in place of their references, apply server-side, "+
		"or split the list among several objects",
		most.At, max(len(most.Values), 1), Annotation, len(text), max(room, 0), validation.TotalAnnotationSizeLimitB, literals)
}

// encode compresses a record that is larger than plain.
func (r Record) encode(o metav1.Object, plain int) string {
	body, _ := json.Marshal(r) // Strings, and JSON that was decoded, always encode.
	e := envelope{Version: version, Seal: seal(o, body), Body: body}
	text, _ := json.Marshal(e)
	if len(text) <= plain {
		return string(text)
	}

	// A settled object is not compressed again at each reconcile.
	var stored envelope
	if text := o.GetAnnotations()[Annotation]; json.Unmarshal([]byte(text), &stored) == nil {
		if stored.Packed != nil && stored.Version == version && stored.Seal == e.Seal && bytes.Equal(stored.body(), body) {
			return text
		}
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(body) // A buffer takes everything.
	_ = w.Close()
	e.Body, e.Packed = nil, packed.Bytes()
	text, _ = json.Marshal(e)
	return string(text)
}

func (e Entry) size() int {
	return Size(e.Values) + Size(e.Targets)
}

// Size is about how many bytes some values take in a record.
func Size(values []string) (n int) {
	for _, v := range values {
		n += len(v) + len(`"",`)
	}
	return n
}
