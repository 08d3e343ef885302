package plugin

import (
	"cmp"
	"context"
	"time"

	"github.com/pkg/errors"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

const startedAgain = "it is started again, and if this recurs, report it to the plugin's authors"

func (p *Process) request(m method) *request {
	d := m.describe(p.protocol)
	return &request{message: newMessage(d.Input()), method: d, name: string(m.v6)}
}

// A Call is one that has ended.
type Call struct {
	// Name is as in version 6 of the protocol. Type is the resource's or data source's, if the call is about one.
	Name, Type string
	Took       time.Duration
	Err        error
}

// call returns the answer together with the Diagnostics in it.
func (p *Process) call(ctx context.Context, r *request) (_ message, err error) {
	answer := newMessage(r.method.Output())
	if err := cmp.Or(r.err, ctx.Err()); err != nil {
		return answer, err
	}

	if p.called != nil {
		defer func(start time.Time) { p.called(Call{r.name, r.typeName(), time.Since(start), err}) }(time.Now())
	}

	// As under Terraform, the plugin is told of no deadline, and goes by its own timeouts until it is cancelled.
	waiting, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	defer context.AfterFunc(ctx, end)()
	defer time.AfterFunc(p.patience/3, func() { p.watch(waiting) }).Stop()

	name := "/" + string(r.method.Parent().FullName()) + "/" + string(r.method.Name())
	if err := p.conn.Invoke(waiting, name, r.Interface(), answer.Interface()); err != nil {
		return answer, p.explain(ctx, string(r.method.Name()), err)
	}
	return answer, diagnosticsOf(answer)
}

// watch kills a process that is frozen while a call waits. One that waits for its vendor still answers a health check.
func (p *Process) watch(call context.Context) {
	for {
		check, cancel := context.WithTimeout(context.Background(), p.patience)
		_, err := grpc_health_v1.NewHealthClient(p.conn).Check(check, &grpc_health_v1.HealthCheckRequest{Service: "plugin"})
		cancel()
		if status.Code(err) == codes.DeadlineExceeded {
			p.hung.Store(true)
			p.kill()
			return
		}
		select {
		case <-call.Done():
			return
		case <-time.After(p.patience / 3):
		}
	}
}

func (p *Process) explain(ctx context.Context, method string, err error) error {
	switch code := status.Code(err); {
	case p.hung.Load():
		<-p.exited
		return fault(Hung, "the plugin hung in %s, and was killed: %s", method, startedAgain)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fault(Hung, "the plugin did not answer %s in time, and is started again: see whether the vendor can be reached", method)
	case ctx.Err() != nil:
		return errors.Wrap(ctx.Err(), method)
	case code != codes.Unavailable && code != codes.Canceled:
		return errors.Wrap(err, "the plugin fails in "+method)
	}

	p.Stop()
	how := p.cmd.ProcessState.String()
	if place := p.output.panicPlace(); place != "" {
		how = "a panic in " + place
	}
	return fault(Crashed, "the plugin crashed (%s): %s", how, startedAgain)
}
