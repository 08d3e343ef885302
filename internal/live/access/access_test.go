package access

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/typedref/typedref/internal/live/decide"
	"github.com/typedref/typedref/internal/testkit/kinds"
)

// reviewedBy returns a client whose access reviews get an answer.
func reviewedBy(answer func() (allowed bool, err error)) client.Client {
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(kinds.Kind(), meta.RESTScopeNamespace)
	return fake.NewClientBuilder().WithScheme(kinds.Scheme()).WithRESTMapper(mapper).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(_ context.Context, _ client.WithWatch, review client.Object, _ ...client.CreateOption) error {
			allowed, err := answer()
			if err != nil {
				return err
			}
			return unstructured.SetNestedField(review.(*unstructured.Unstructured).Object, allowed, "status", "allowed")
		},
	}).Build()
}

func TestAFailedReviewIsNoAnswer(t *testing.T) {
	for _, allowed := range []bool{true, false} {
		outage := errors.New("connection refused")
		g := New(reviewedBy(func() (bool, error) { return allowed, outage }))
		if err := g.Allowed(t.Context(), kinds.Kind()); !errors.Is(err, outage) {
			t.Errorf("during the outage: %v", err)
		}
		outage = nil
		if err := g.Allowed(t.Context(), kinds.Kind()); (err == nil) != allowed {
			t.Errorf("with allowed=%t after the outage: %v", allowed, err)
		}
	}
}

// Absent and forbidden kinds are tested on a real API server, in e2e/overtime.
// The clock here is synctest's.
func TestASlowKindIsWaitedForOnlyNowAndThen(t *testing.T) {
	c := reviewedBy(func() (bool, error) { return true, nil })
	synctest.Test(t, func(t *testing.T) {
		g := New(c)
		for i, step := range []struct {
			pause, takes, waited time.Duration
			urgency              decide.Urgency
		}{
			{0, time.Hour, checkingPatience, decide.Checking},
			{0, time.Hour, time.Millisecond, decide.Checking},
			{0, time.Hour, neededPatience, decide.Waiting},
			{0, time.Second, time.Millisecond, decide.Following},
			{slowFor, time.Second, time.Second, decide.Waiting},
			{0, time.Hour, time.Hour, decide.Checking},
		} {
			time.Sleep(step.pause)
			began := time.Now()
			err := g.Read(t.Context(), &kinds.Node{}, step.urgency, func(ctx context.Context) error {
				select {
				case <-time.After(step.takes):
				case <-ctx.Done():
				}
				return ctx.Err()
			})
			gaveUp := err != nil && strings.Contains(err.Error(),
				"has not finished listing the kind Node")
			if time.Since(began) != step.waited || gaveUp != (step.waited < step.takes) {
				t.Errorf("read %d waited %s and gave %v, want %s", i, time.Since(began), err, step.waited)
			}
		}
	})
}
