package stored

import (
	"crypto/sha256"
	"encoding/json"
	"time"
)

// echoTime covers the retries of a reconcile that began before the cache had the object's new status.
const echoTime = 5 * time.Second

// An Echo is a data source's answer that has changed the object's external name, kept for the reconcile which that
// change brings. Some data sources make a new id in each read, so reading again would never end.
type Echo struct {
	question [sha256.Size]byte
	answer   json.RawMessage
	made     time.Time
	taken    bool
}

// NewEcho takes a checksum of what was asked.
func NewEcho(question [sha256.Size]byte, answer json.RawMessage) Echo {
	return Echo{question: question, answer: answer, made: time.Now()}
}

// Take returns nil when it is time for a read. The first to ask may be late, since a queue can be long.
func (e *Echo) Take(question [sha256.Size]byte) json.RawMessage {
	if e.question != question || (e.taken && time.Since(e.made) > echoTime) {
		*e = Echo{}
		return nil
	}
	e.taken = true
	return e.answer
}
