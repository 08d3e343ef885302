// Package stored keeps an object's Terraform state in a Secret, since any part of it may be secret.
// The format can only grow.
package stored

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"io"
	"slices"

	"github.com/pkg/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/typedref/typedref/internal/plugin"
)

const (
	version = 1
	// maxBytes is far more than fits into a Secret, unless that was made to exhaust memory.
	maxBytes = 64 << 20
)

// A State is the Secret's content.
type State struct {
	Version int `json:"version"`
	// UID is that of the object that stored it.
	UID types.UID `json:"uid"`
	// Names has its external name, and after a change also the one that the object may still have.
	Names []string `json:"names"`
	// Agreed has a checksum of each attribute of the spec, from when that last agreed with the vendor.
	Agreed map[string]uint64 `json:"agreed,omitzero"`
	// Replaced is the generation that the object was replaced for, until a plan needs no replacement.
	Replaced int64 `json:"replaced,omitempty"`
	// Deleted is set between the two halves of a replacement.
	Deleted bool `json:"deleted,omitempty"`

	plugin.Saved
}

// IsOf reports whether it is that of an object. One that is restored from a backup has another
// UID, and one that has been replaced or whose creation is not yet recorded has no name.
func (s *State) IsOf(uid types.UID, externalName string) bool {
	if externalName == "" {
		return s.UID == uid
	}
	return slices.Contains(s.Names, externalName)
}

// AfterDeletion returns the state between the two halves of a replacement.
func (s *State) AfterDeletion(generation int64) *State {
	return &State{UID: s.UID, Names: s.Names, Replaced: generation, Deleted: true, Saved: plugin.Saved{Attributes: []byte("{}")}}
}

// A Memory is what a process knows of an object's state. It is never older than the Secret.
type Memory struct {
	// Loaded is set once the Secret has been read, and Unsaved while that lacks State.
	Loaded, Unsaved bool
	// State is nil for none. Object is the same as the plugin takes it, once that has been needed.
	State  *State
	Object plugin.Object
	// Imported is set for the state of an object that has only ever been observed, which is not stored.
	Imported bool
	// Absent is set when the last read found nothing.
	Absent bool
	// Suspect is set from a crash of the plugin during one of the object's calls, until all is well with it.
	Suspect bool
	// Config is the last that the plugin accepted, and ConfigSum a checksum of what it was made of.
	Config    plugin.Config
	ConfigSum [sha256.Size]byte
	// Checked stands for the last spec that was validated before a read.
	Checked string
	// Echo is a data source's.
	Echo Echo
}

func (s State) encode() []byte {
	s.Version = version
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid, and a buffer takes all.
	_ = json.NewEncoder(w).Encode(s)
	_ = w.Close()
	return packed.Bytes()
}

func decode(data []byte) (*State, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s := &State{}
	if json.NewDecoder(io.LimitReader(r, maxBytes)).Decode(s) != nil || s.Version == 0 || !bytes.HasPrefix(s.Attributes, []byte("{")) {
		return nil, errors.New("it is no state") // The decoder's own error could quote it.
	}
	return s, nil
}
