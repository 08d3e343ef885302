// Package applied is what a provider must still know of an object after a restart.
// It is kept in an annotation, whose format can only grow.
package applied

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Annotation holds a Record.
const Annotation = "typedref.github.io/applied"

const version = 1

// A Record is the annotation's content.
type Record struct {
	Version int `json:"version"`
	// Secrets is what the vendor has been sent, by Terraform path.
	Secrets Secrets `json:"secrets,omitempty"`
	// LateInitialized is set once a provider that does so only once has had its turn.
	LateInitialized bool `json:"lateInitialized,omitempty"`
	// Conflicting has the attributes that late initialization must leave unset.
	Conflicting []string `json:"conflicting,omitempty"`
	// DeletionFailed is set once the vendor has refused a deletion.
	DeletionFailed bool `json:"deletionFailed,omitempty"`
	// Deleted is the object's UID once the vendor has accepted its deletion.
	Deleted types.UID `json:"deleted,omitempty"`
}

// Read returns an object's record. A damaged one is not found.
func Read(o metav1.Object) (r Record, found bool) {
	err := json.Unmarshal([]byte(o.GetAnnotations()[Annotation]), &r)
	if err != nil || r.Version == 0 {
		return Record{}, false
	}
	return r, true
}

// String is the annotation's value.
func (r Record) String() string {
	r.Version = version
	text, _ := json.Marshal(r) // It has only strings, numbers and bools.
	return string(text)
}

// Secrets has a Sent for each field.
type Secrets map[string]Sent

// A Sent tells whether a value is still the same, and not what it is. More people may
// read an object than its Secrets, so it is hashed as a stored password is.
type Sent struct {
	Salt string `json:"salt"`
	Hash string `json:"hash"`
	// Source spares the hashing while the Secrets have not been touched.
	Source string `json:"source"`
}

// A Value is what a field's Secrets hold now. Source names them and their versions.
type Value struct {
	Text, Source string
}

const (
	iterations = 600_000
	hashLength = 16
)

// Next returns the record of some values, and the fields where that differs from s.
func (s Secrets) Next(values map[string]Value) (next Secrets, changed []string) {
	next = Secrets{}
	for field, v := range values {
		old, known := s[field]
		if known && old.Source == v.Source {
			next[field] = old
			continue
		}
		salt := old.Salt
		if !known {
			salt = rand.Text()
		}
		next[field] = Sent{Salt: salt, Hash: hash(v.Text, salt), Source: v.Source}
		if next[field].Hash != old.Hash {
			changed = append(changed, field)
		}
	}
	for field := range s {
		if _, stays := values[field]; !stays {
			changed = append(changed, field)
		}
	}
	slices.Sort(changed)
	return next, changed
}

func hash(text, salt string) string {
	sum, _ := pbkdf2.Key(sha256.New, text, []byte(salt), iterations, hashLength) // The lengths are valid.
	return base64.RawStdEncoding.EncodeToString(sum)
}
