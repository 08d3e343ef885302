package watch

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// A burst of targets ends after a lull, or when it has gone on for too long.
const (
	lull         = 3 * time.Second
	longestBurst = time.Minute
)

// bursts puts off waking an object whose list is gaining targets, so that the vendor gets them together.
type bursts struct {
	mu   sync.Mutex
	open map[types.NamespacedName]burst
}

type burst struct {
	timer *time.Timer
	end   time.Time
}

func (all *bursts) extend(object types.NamespacedName, wake func(types.NamespacedName)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if b, isOpen := all.open[object]; isOpen {
		b.timer.Reset(min(lull, time.Until(b.end)))
		return
	}
	if all.open == nil {
		all.open = map[types.NamespacedName]burst{}
	}
	all.open[object] = burst{end: time.Now().Add(longestBurst), timer: time.AfterFunc(lull, func() {
		all.mu.Lock()
		delete(all.open, object)
		all.mu.Unlock()
		wake(object)
	})}
}
