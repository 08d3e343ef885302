package record

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// maxBody is far more than an object's spec can give rise to.
const maxBody = 16 << 20

type envelope struct {
	Version int             `json:"version"`
	Seal    string          `json:"seal"`
	Body    json.RawMessage `json:"body,omitempty"`
	// Packed is a large Body in gzip.
	Packed []byte `json:"packed,omitempty"`
}

// body returns what is no JSON if Packed is damaged.
func (e envelope) body() []byte {
	if e.Packed == nil {
		return e.Body
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(e.Packed))
	if err != nil {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(unpacked, maxBody))
	return body
}

// Read returns an object's record.
func Read(o metav1.Object) Record {
	annotations := o.GetAnnotations()
	text := annotations[Annotation]
	if text == "" && annotations[filledAnnotation] == "" {
		return Record{}
	}
	var e envelope
	if json.Unmarshal([]byte(text), &e) != nil || e.Version == 0 {
		return readVersion1(text, annotations[filledAnnotation])
	}
	var r Record
	body := e.body()
	if json.Unmarshal(body, &r) != nil {
		return Record{}
	}
	if e.Version == version && e.Seal == seal(o, body) {
		r.State = Sealed
		return r
	}
	// A copy brings the references that the original's selectors chose. Knowing
	// them only makes a selector choose again.
	var lost Record
	for _, f := range r.Fields {
		if f.Chosen != "" {
			lost.Fields = append(lost.Fields, Entry{At: f.At, Chosen: f.Chosen})
		}
	}
	return lost
}

func seal(o metav1.Object, body []byte) string {
	return Digest(o.GetNamespace(), o.GetName(), string(body))
}
