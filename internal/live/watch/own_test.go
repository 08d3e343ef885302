package watch

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/live/session"
)

// An observed object has one attribute at the vendor.
type observed struct {
	fake.Managed

	attribute int
}

func (o *observed) GetObservation() (map[string]any, error) {
	return map[string]any{"attribute": o.attribute}, nil
}

func withReason(reason decide.Reason) *observed {
	o := &observed{}
	o.SetConditions(xpv2.Condition{Type: session.ConditionType, Reason: xpv2.ConditionReason(reason), LastTransitionTime: metav1.Now()})
	return o
}

func (o *observed) changed() *observed {
	next := *o
	next.attribute++
	return &next
}

// reconciles returns when a controller's queue gave the object out in the hour
// after start. The reconciler is called each time, up to a hundred.
func reconciles(start, reconciler func(*targets)) (at []time.Duration) {
	q, began := priorityqueue.New[reconcile.Request](""), time.Now()
	source := &targets{queue: q, wakes: cache.NewExpiring()}
	time.AfterFunc(time.Hour, q.ShutDown)
	start(source)
	for {
		request, shutDown := q.Get()
		if shutDown {
			return at
		}
		at = append(at, time.Since(began))
		if len(at) < 100 {
			reconciler(source)
		}
		q.Done(request)
	}
}

const deadline = session.RemovalTime + time.Second

func TestARemovalIsLookedAtWhenItsTimeIsUp(t *testing.T) {
	for name, start := range map[string]func(*targets, *observed){
		"after a wake that was waiting": func(s *targets, o *observed) {
			s.queue.Add(reconcile.Request{})
			s.wakeWhileRemoving(o, o)
		},
		"after a later wake": func(s *targets, o *observed) {
			s.wakeWhileRemoving(nil, o)
			s.queue.Add(reconcile.Request{})
		},
		"after a new observation": func(s *targets, o *observed) { s.wakeWhileRemoving(o, o.changed()) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				got := reconciles(func(s *targets) { start(s, withReason(decide.Removing)) }, func(*targets) {})
				if want := []time.Duration{0, deadline}; !slices.Equal(got, want) {
					t.Errorf("reconciled at %v, want %v", got, want)
				}
			})
		})
	}
}

func TestAStatusThatDiffersEachTimeDoesNotLoop(t *testing.T) {
	for reason, want := range map[decide.Reason][]time.Duration{
		decide.Removing:          {0, 0, deadline, deadline, deadline},
		session.ReasonNotRemoved: {0, 0},
		decide.Agrees:            nil,
	} {
		t.Run(string(reason), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := withReason(reason)
				observe := func(s *targets) {
					before := o
					o = o.changed()
					s.wakeWhileRemoving(before, o)
				}
				if got := reconciles(observe, observe); !slices.Equal(got, want) {
					t.Errorf("reconciled at %v, want %v", got, want)
				}
			})
		})
	}
}

func TestAnEditHasWakesOfItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := withReason(session.ReasonNotRemoved)
		got := reconciles(func(s *targets) {
			for range maxRemovingWakes {
				s.wakeWhileRemoving(o, o.changed())
			}
			time.AfterFunc(time.Second, func() {
				o.Generation++
				s.wakeWhileRemoving(o, o.changed())
			})
		}, func(*targets) {})
		if !slices.Contains(got, time.Second) {
			t.Errorf("reconciled at %v, and not after the edit", got)
		}
	})
}
