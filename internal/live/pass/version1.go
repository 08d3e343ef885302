package pass

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/object"
)

// fingerprint is how version 1 of the record told an appended list's references.
func fingerprint(path string, at object.Path, f *decide.Field) string {
	b := withText(nil, path)
	for _, step := range at {
		b = binary.LittleEndian.AppendUint64(withText(b, step.Name()), uint64(step.Index()))
	}
	for _, r := range f.Refs {
		b = withText(b, r.Kind, r.Namespace, r.Name)
	}
	if s := f.Selector; s != nil {
		var labels uint64 // A sum, since maps have no order.
		for k, v := range s.Labels {
			labels += fnv1a(withText(nil, k, v))
		}
		if s.SameController {
			labels++
		}
		b = binary.LittleEndian.AppendUint64(withText(b, s.Kind, s.Namespace), labels)
	}
	return fmt.Sprintf("%016x", fnv1a(b))
}

func withText(b []byte, texts ...string) []byte {
	for _, t := range texts {
		b = binary.LittleEndian.AppendUint64(append(b, t...), uint64(len(t)))
	}
	return b
}

func fnv1a(b []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(b) // A hash never fails.
	return h.Sum64()
}
