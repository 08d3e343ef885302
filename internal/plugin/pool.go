package plugin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/pkg/errors"
)

// The defaults of Limits.
const (
	DefaultProcesses = 16
	DefaultIdle      = 3 * time.Minute

	// Plugins are written for one run of Terraform. Vault's makes itself a token that lasts 20 minutes.
	defaultLifetime = 10 * time.Minute
	defaultPatience = 30 * time.Second
	defaultRest     = 5 * time.Second
)

const (
	configurePatience = 2 * time.Minute
	// A process that has given an error lasts this part of its lifetime, since its own login may be the cause.
	afterError = 10
)

// Limits has the default for each that is zero.
type Limits struct {
	// Processes is how many may run at once.
	Processes int
	// Idle is how long one runs on without a call, and Lifetime how long it gets new calls.
	Idle, Lifetime time.Duration
	// Patience is how long one may be frozen before it is killed.
	Patience time.Duration
	// Rest is how long a failure to start is the answer, before the next try.
	Rest time.Duration
}

// A Pool has a process for each configuration that is in use.
type Pool struct {
	plugin *Plugin
	limits Limits

	mu      sync.Mutex
	workers []*worker
	failed  map[key]error
	// changed is closed, and replaced, when a worker has gone or has become idle.
	changed  chan struct{}
	draining bool
}

// A key is a checksum of a Configuration.
type key [sha256.Size]byte

// A worker is a process from before its start until after its end.
type worker struct {
	key key
	// ready is closed once one of process and err is set.
	ready   chan struct{}
	process *Process
	err     error
	// stop is closed to end it.
	stop chan struct{}

	// The pool's lock guards the rest.
	users             int
	lastUsed, expires time.Time
	idle              *time.Timer
	// retired is set when it is to get no more calls, and stopping once stop is closed.
	retired, stopping bool
}

// NewPool starts nothing yet.
func NewPool(p *Plugin, l Limits) *Pool {
	l = Limits{
		Processes: cmp.Or(l.Processes, DefaultProcesses), Idle: cmp.Or(l.Idle, DefaultIdle), Lifetime: cmp.Or(l.Lifetime, defaultLifetime),
		Patience: cmp.Or(l.Patience, defaultPatience), Rest: cmp.Or(l.Rest, defaultRest),
	}
	return &Pool{plugin: p, limits: l, failed: map[key]error{}, changed: make(chan struct{})}
}

// With lends the configuration's process, which it starts if need be.
func (p *Pool) With(ctx context.Context, c Configuration, use func(*Process) error) (err error) {
	encoded, err := json.Marshal(c)
	if err != nil {
		return errors.Wrap(err, "cannot encode the provider's settings")
	}
	w, err := p.take(ctx, sha256.Sum256(encoded), c)
	if err != nil {
		return err
	}
	defer func() { p.giveBack(w, err) }()

	select {
	case <-ctx.Done():
		return errors.Wrap(ctx.Err(), "the plugin is still starting")
	case <-w.ready:
	}
	if w.err != nil {
		return w.err
	}
	return use(w.process)
}

func (p *Pool) take(ctx context.Context, k key, c Configuration) (*worker, error) {
	for {
		p.mu.Lock()
		var w *worker
		failure, changed := p.failed[k], p.changed
		if failure == nil {
			w = p.choose(k, c)
		}
		if w != nil {
			w.users++
		}
		p.mu.Unlock()
		if w != nil || failure != nil {
			return w, failure
		}

		select {
		case <-changed:
		case <-ctx.Done():
			return nil, errors.Wrapf(ctx.Err(), "all %d processes of the plugin are busy with other configurations: "+
				"wait, or have the provider allow more", p.limits.Processes)
		}
	}
}

// choose returns nil when the caller is to wait for room.
func (p *Pool) choose(k key, c Configuration) *worker {
	var expired, longestIdle *worker
	for _, w := range p.workers {
		switch {
		case w.retired:
		case w.key == k && time.Now().Before(w.expires):
			return w
		case w.users == 0 && (longestIdle == nil || w.lastUsed.Before(longestIdle.lastUsed)):
			longestIdle = w
		case w.key == k:
			expired = w
		}
	}

	switch {
	case len(p.workers) < p.limits.Processes:
		w := &worker{key: k, ready: make(chan struct{}), stop: make(chan struct{}), expires: time.Now().Add(p.limits.Lifetime)}
		p.workers = append(p.workers, w)
		go p.run(w, c)
		return w
	case slices.ContainsFunc(p.workers, func(w *worker) bool { return w.stopping }):
		return nil
	case longestIdle != nil:
		longestIdle.end()
		return nil
	}
	return expired
}

func (p *Pool) run(w *worker, c Configuration) {
	process, err := start(p.plugin.Binary, p.plugin.tuning(), p.limits.Patience)
	if err == nil {
		process.called = p.plugin.Called
		ctx, cancel := context.WithTimeout(context.Background(), configurePatience)
		err = p.plugin.configure(ctx, process, c)
		cancel()
	}
	if err != nil {
		p.rest(w, err)
	}
	w.process, w.err = process, err
	close(w.ready)

	if process != nil {
		select {
		case <-w.stop:
		case <-process.exited:
		}
		process.Stop()
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	w.end()
	p.workers = slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w })
	p.announce()
}

// rest keeps each object of a configuration that fails from starting a process of its own.
func (p *Pool) rest(w *worker, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.end()
	p.failed[w.key] = err
	time.AfterFunc(p.limits.Rest, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.failed, w.key)
	})
}

func (p *Pool) giveBack(w *worker, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if soon := now.Add(p.limits.Lifetime / afterError); err != nil && soon.Before(w.expires) {
		w.expires = soon
	}
	w.users, w.lastUsed, w.retired = w.users-1, now, w.retired || errors.As(err, &Fault{})
	if w.users > 0 {
		return
	}

	p.announce()
	switch rest := min(p.limits.Idle, w.expires.Sub(now)); {
	case w.retired || p.draining:
		w.end()
	case w.idle == nil:
		w.idle = time.AfterFunc(rest, func() { p.endIfIdle(w) })
	default:
		w.idle.Reset(rest)
	}
}

func (p *Pool) endIfIdle(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.users == 0 {
		w.end()
	}
}

func (w *worker) end() {
	if !w.stopping {
		w.retired, w.stopping = true, true
		close(w.stop)
	}
}

func (p *Pool) announce() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// Drain waits until no process is left. From then on each ends with its last call, so a write that is yet to begin still can.
func (p *Pool) Drain() {
	for {
		p.mu.Lock()
		p.draining = true
		for _, w := range p.workers {
			if w.users == 0 {
				w.end()
			}
		}
		left, changed := len(p.workers), p.changed
		p.mu.Unlock()
		if left == 0 {
			return
		}
		<-changed
	}
}
