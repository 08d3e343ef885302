// Package operation runs an object's writes, and remembers them from one reconcile to the next:
// the one that is under way, the last that failed, and updates that have had no effect.
package operation

import (
	"slices"
	"sync"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/typedref/typedref/internal/connector/applied"
	"github.com/typedref/typedref/internal/connector/stored"
)

// Memories are those of one controller.
type Memories struct {
	byUID *cache.Expiring
}

// NewMemories returns some that know no object.
func NewMemories() Memories {
	return Memories{cache.NewExpiring()}
}

// unusedFor is far longer than a write may take.
const unusedFor = 24 * time.Hour

// Of returns an object's memory. A controller never asks twice at once for one object.
func (all Memories) Of(object types.UID) *Memory {
	found, _ := all.byUID.Get(object)
	m, known := found.(*Memory)
	if !known {
		m = &Memory{}
	}
	all.byUID.Set(object, m, unusedFor)
	return m
}

// A Memory belongs to the write that is running, if one is, and else to the reconcile.
type Memory struct {
	mu      sync.Mutex
	running bool
	failure Failure
	// finished is set once a write in the background has ended.
	finished bool

	// Creation is the token of the last creation whose result is known.
	Creation string
	// Renamed is set when the last read has changed the external name.
	Renamed bool
	// Deleted is set once the vendor has accepted the deletion.
	Deleted bool
	// Secrets is what the last write sent. The cache may still show the record before it.
	Secrets applied.Secrets
	// Private is the plugin's private state, when it is not fit for an annotation.
	Private string
	// Forcing has the attributes for which a replacement has just been refused.
	Forcing []string
	// Record is the last that was stored. kubectl replace takes the annotation away.
	Record *applied.Record
	// Warned is the last generation whose values from another API version were warned of.
	Warned int64
	// Validated is the last generation in which no late-initialized field conflicted.
	Validated int64
	Updates   Updates
	// Agreed has a checksum of each attribute of the spec, from when it last agreed with the vendor. It is nil before that.
	Agreed map[string]uint64
	// Digests are those of the spec that Digested is the checksum of.
	Digests  map[string]uint64
	Digested string
	Preview  Preview
	// Stored is for a route that keeps Terraform's state itself.
	Stored stored.Memory
}

// A Preview is what an update would change, for as long as its inputs stay.
type Preview struct {
	Inputs    string
	Condition xpv2.Condition
}

// A Failure is that of a write in the background.
type Failure struct {
	Err error

	inputs string
	count  int
	retry  time.Time
}

// due reports whether it is time to try again.
func (f Failure) due() bool {
	return time.Now().After(f.retry)
}

// start marks a write as running. One with other inputs owes nothing to the last failure.
func (m *Memory) start(inputs string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running = true
	if m.failure.inputs != inputs {
		m.failure = Failure{}
	}
}

// end takes the write's result.
func (m *Memory) end(inputs string, err error) {
	const firstPause, doublings = 2 * time.Second, 5
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running = false
	if err == nil {
		m.failure = Failure{}
		return
	}
	pause := firstPause << min(m.failure.count, doublings)
	m.failure = Failure{Err: err, inputs: inputs, count: m.failure.count + 1, retry: time.Now().Add(pause)}
}

// State may be called at any time.
func (m *Memory) State() (running bool, last Failure) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.running, m.failure
}

// Updates are those that succeeded in a row, with the same inputs.
type Updates struct {
	inputs string
	fields []string
	count  int
	last   time.Time
}

// Repeats reports whether an update would be for what the last one left as it was.
func (u Updates) Repeats(inputs string, fields []string) bool {
	isNew := func(field string) bool { return !slices.Contains(u.fields, field) }
	return u.count > 0 && u.inputs == inputs && !slices.ContainsFunc(fields, isNew)
}

// After returns the updates with one more.
func (u Updates) After(inputs string, fields []string) Updates {
	if !u.Repeats(inputs, fields) {
		u.count = 0
	}
	return Updates{inputs: inputs, fields: fields, count: u.count + 1, last: time.Now()}
}

// Wait returns how long to leave the vendor alone. The first two repeats come early,
// for a vendor that is slow or needs two steps. The others are left to the poll.
func (u Updates) Wait() (wait time.Duration, early bool) {
	const firstPause, pause, earlyRepeats = 10 * time.Second, time.Minute, 2
	if u.count == 1 {
		return time.Until(u.last.Add(firstPause)), true
	}
	return time.Until(u.last.Add(pause)), u.count <= earlyRepeats
}
