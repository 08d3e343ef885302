package lifecycle

import (
	"reflect"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/pkg/errors"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/typedref/typedref/e2e/rig"
)

// A life is that of one kind's object.
type life struct {
	*object
	fixture

	resource string
	// last is how the last step left things.
	last moment
}

// A moment is an object in the cluster and at the vendor.
type moment struct {
	Cluster view
	// Answer is the vendor's to Look, and empty if it has no such object.
	Look, Answer string
}

func (l *life) now() (m moment, err error) {
	m.Cluster, err = l.read()
	if err != nil || l.Look == "" {
		return m, err
	}
	m.Look, err = expand(l.object, l.Look)
	if err != nil {
		return m, err
	}
	m.Answer, err = l.world.vendor.look(m.Look)
	if err == nil && m.Answer == "" {
		err = errors.Errorf("the vendor has nothing at %s", m.Look)
	}
	return m, err
}

// settle waits until the object is Ready, has an event of a new write, and passes a check. It must be so after more reconciles too.
func (l *life) settle(check func(moment) error) error {
	var now moment
	done := func(u *unstructured.Unstructured) (err error) {
		err = rig.Ready(u)
		if err != nil {
			return err
		}
		now, err = l.now()
		if err != nil {
			return err
		}
		err = check(now)
		if err == nil && now.Cluster.Writes <= l.last.Cluster.Writes {
			return errors.New("no event tells of a write")
		}
		return err
	}

	err := l.wait(done)
	if err != nil {
		return err
	}
	// A plugin's first read may fill in more than its write did.
	err = l.reconcile()
	if err != nil {
		return err
	}
	err = l.wait(done)
	l.last = now
	return err
}

func (l *life) created() error {
	hasVendor := l.world.vendor.look != nil
	if hasVendor && (l.Look == "") == (l.Unseen == "") {
		return errors.New("the fixture needs either look or unseen")
	}
	err := l.apply(l.ForProvider, nil)
	if err != nil {
		return err
	}
	return l.settle(func(moment) error { return nil })
}

// countWrites takes in the events that were still on their way when the last step ended.
func (l *life) countWrites() error {
	seen, err := l.read()
	l.last.Cluster.Writes = seen.Writes
	return err
}

func (l *life) unchanged() error {
	u, err := l.get()
	if err != nil {
		return err
	}
	now, err := l.now()
	if err != nil {
		return err
	}

	diff := cmp.Diff(l.last, now)
	if diff != "" {
		return withConditions(errors.Errorf("it has changed:\n%s", diff), u)
	}
	return withConditions(rig.Ready(u), u)
}

func (l *life) updated() error {
	var annotations map[string]string
	if l.Replace {
		annotations = map[string]string{"typedref.github.io/replace": "true"}
	}
	shows := l.Edit
	if l.Shows != nil {
		shows = l.Shows
	}
	shows, err := expand(l.object, shows)
	if err != nil {
		return err
	}

	err = l.apply(merged(l.ForProvider, l.Edit), annotations)
	if err != nil {
		return err
	}
	before := l.last
	err = l.settle(func(now moment) error { return l.showsEdit(before, now, shows) })
	if err != nil || l.last.Look == before.Look {
		return err
	}
	return errors.Wrap(l.isRemoved(before), "the replaced object")
}

func (l *life) showsEdit(before, now moment, shows fields) error {
	was, is := before.Cluster, now.Cluster
	sameInCluster := reflect.DeepEqual(was.AtProvider, is.AtProvider) && reflect.DeepEqual(was.Connection, is.Connection)
	switch {
	case !holds(is.AtProvider, shows):
		return errors.Errorf("status.atProvider lacks %v: %.2000s", shows, cmp.Diff(was.AtProvider, is.AtProvider))
	case l.Look == "" && sameInCluster:
		return errors.New("the status and the connection Secret are as before")
	case l.Look != "" && now.Look == before.Look && now.Answer == before.Answer:
		return errors.Errorf("the vendor is as before: %s", now.Answer)
	case !strings.Contains(now.Answer, l.Has):
		return errors.Errorf("the vendor lacks %q: %s", l.Has, now.Answer)
	}
	return nil
}

func (l *life) deleted() error {
	err := l.world.Client.Delete(l.world.t.Context(), named(l.kind, l.name, nil))
	if err != nil {
		return err
	}
	err = eventually(func() error {
		u, err := l.get()
		if kerrors.IsNotFound(err) {
			return nil
		}
		return withConditions(errors.New("it is still there"), u)
	})
	if err != nil || l.Look == "" {
		return err
	}
	return eventually(func() error { return l.isRemoved(l.last) })
}

// isRemoved asks the vendor about an object that it had.
func (l *life) isRemoved(had moment) error {
	answer, err := l.world.vendor.look(had.Look)
	if err != nil {
		return err
	}

	left := leavesRest
	switch answer {
	case "":
		left = leavesNothing
	case had.Answer:
		left = leavesAll
	}
	if left != l.Leaves {
		return errors.Errorf("the deletion leaves %q, want %q: the vendor has %s", left, l.Leaves, answer)
	}
	if left == leavesRest && l.Has != "" && strings.Contains(answer, l.Has) {
		return errors.Errorf("the vendor still has %q: %s", l.Has, answer)
	}
	return nil
}
