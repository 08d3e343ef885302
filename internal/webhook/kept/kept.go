// Package kept is the annotation in which an object keeps what its API version cannot hold.
// The conversion webhook writes it, and the connector reads its gaps. The format can only grow.
package kept

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/typedref/typedref/internal/number"
	"github.com/typedref/typedref/internal/object"
)

// Annotation holds a Memo.
const Annotation = "typedref.github.io/kept"

const (
	version = 1
	// reserve is left free for the annotations that Crossplane and the provider add.
	reserve = 8 << 10
	// roomForStatus keeps what can be read again from crowding out what cannot.
	roomForStatus = 32 << 10
)

// A Memo is the annotation's content.
type Memo struct {
	Version int `json:"version"`
	// Values has, by API version, the parts of the object that a conversion back to it could not make.
	Values map[string]map[string]any `json:"values,omitempty"`
	Gaps   []Gap                     `json:"gaps,omitempty"`
}

// A Gap is a value of the spec that another API version has, and the object's own lacks. Paths are quoted.
type Gap struct {
	// In is that version, and From the value's place there.
	In   string `json:"in"`
	From string `json:"from"`
	// To is the field that would hold it, and empty if there is none any more.
	To string `json:"to,omitempty"`
	// Value is its start, and empty for a secret.
	Value string `json:"value,omitempty"`
	Why   string `json:"why,omitempty"`
	// Lost is set when the value did not fit into the annotation.
	Lost bool `json:"lost,omitempty"`
}

// Read returns an object's memo. One that is damaged is empty.
func Read(o metav1.Object) Memo {
	text := o.GetAnnotations()[Annotation]
	if text == "" {
		return Memo{}
	}
	m, err := number.Decode[Memo]([]byte(text))
	if err != nil {
		return Memo{}
	}
	return m
}

// Write stores as much as fits, since the API server would otherwise refuse the conversion, and with it every list of the kind.
func Write(o metav1.Object, m Memo) {
	meta.RemoveAnnotations(o, Annotation)
	room := validation.TotalAnnotationSizeLimitB - len(Annotation)
	for key, value := range o.GetAnnotations() {
		room -= len(key) + len(value)
	}

	text := m.encode()
	if len(text) > min(roomForStatus, room-reserve) {
		m = m.withoutStatus()
		text = m.encode()
	}
	if len(text) > room-reserve {
		text = m.withoutValues().encode()
	}
	if text != "" && len(text) <= room {
		meta.AddAnnotations(o, map[string]string{Annotation: text})
	}
	if len(o.GetAnnotations()) == 0 {
		o.SetAnnotations(nil)
	}
}

func (m Memo) encode() string {
	maps.DeleteFunc(m.Values, func(_ string, parts map[string]any) bool { return len(parts) == 0 })
	if len(m.Values)+len(m.Gaps) == 0 {
		return ""
	}
	m.Version = version
	text, _ := json.Marshal(m) // It was decoded from JSON.
	return string(text)
}

func (m Memo) withoutStatus() Memo {
	for _, parts := range m.Values {
		delete(parts, "status")
	}
	return m
}

// withoutValues leaves one gap for each argument that has lost something, so that the loss stops the object.
func (m Memo) withoutValues() Memo {
	var gaps []Gap
	for _, g := range m.Gaps {
		general := object.ParseQuoted(g.To).UntilList().Quoted()
		if g.To != "" && !slices.ContainsFunc(gaps, func(other Gap) bool { return other.To == general }) {
			g.Lost = g.Lost || general != g.To
			g.To = general
			gaps = append(gaps, g)
		}
	}
	for _, in := range slices.Sorted(maps.Keys(m.Values)) {
		for at := range object.Values(m.Values[in]) {
			if isArgument := len(at) == 3 && !at.Last().InList(); isArgument {
				gaps = append(gaps, Gap{In: in, From: at.Quoted(), Lost: true})
			}
		}
	}
	return Memo{Gaps: gaps}
}
