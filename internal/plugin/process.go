package plugin

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/pkg/errors"
	"google.golang.org/grpc"
)

const (
	startPatience = time.Minute
	stopPatience  = 5 * time.Second
	window        = 4 << 20
)

// A Process is one run of a plugin's binary. Its calls may be made at once.
type Process struct {
	conn     *grpc.ClientConn
	protocol int
	// patience is how long it may be silent before it counts as hung.
	patience time.Duration
	// called may be nil.
	called func(Call)

	cmd    *exec.Cmd
	output *output
	stop   func()
	// exited is closed once it has ended, and its folder is gone.
	exited chan struct{}
	// hung is set when it was killed for its silence.
	hung atomic.Bool
}

// start returns a Fault if the binary does not come up as a plugin.
func start(b Binary, tuning []string, patience time.Duration) (*Process, error) {
	dir, err := privateFolder()
	if err != nil {
		return nil, fault(NotStarted, "the plugin needs a folder for its socket (%v): set TMPDIR to one that can be written", err)
	}
	stopping := make(chan struct{})
	p := &Process{
		patience: patience, cmd: exec.Command(b.Path), output: &output{},
		stop: sync.OnceFunc(func() { close(stopping) }), exited: make(chan struct{}),
	}
	p.cmd.Env = slices.Concat(tuning, environment(b, dir)) // Of two values, the last counts.
	endWithParent(p.cmd)

	started := make(chan error)
	go func() {
		// The signal of endWithParent comes when the thread that started the process ends.
		runtime.LockOSThread()
		defer close(p.exited)
		defer os.RemoveAll(dir) //nolint:errcheck // It is temporary.
		p.run(started, stopping)
	}()
	if err := <-started; err != nil {
		<-p.exited
		return nil, fault(NotStarted, "%s does not start as a Terraform plugin (%s): name the plugin's binary for this platform",
			b.Path, p.output.whyNotStarted(err))
	}
	return p, nil
}

func (p *Process) run(started chan<- error, stopping <-chan struct{}) {
	const name = "provider"
	plugins := goplugin.PluginSet{name: connector{}}
	client := goplugin.NewClient(&goplugin.ClientConfig{
		// The protocol's own constants.
		HandshakeConfig: goplugin.HandshakeConfig{
			MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]goplugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd:              p.cmd, SkipHostEnv: true, AutoMTLS: true, StartTimeout: startPatience,
		// With windows of a fixed size, gRPC does not send a ping with each answer to size them.
		GRPCDialOptions: []grpc.DialOption{grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window)},
		// A plugin's log can have any secret in it.
		Logger: hclog.NewNullLogger(), Stderr: p.output,
	})
	defer func() {
		// Kill asks first, and would wait for ever for a process that is frozen.
		defer time.AfterFunc(stopPatience, p.kill).Stop()
		client.Kill()
	}()

	var dispensed any
	rpc, err := client.Client()
	if err == nil {
		dispensed, err = rpc.Dispense(name)
	}
	if err != nil {
		started <- err
		return
	}
	link := dispensed.(link)
	p.conn, p.protocol = link.conn, client.NegotiatedVersion()
	started <- nil

	select {
	case <-stopping:
	case <-link.gone:
	}
}

func (p *Process) kill() {
	if p.cmd.Process != nil {
		_ = p.cmd.Process.Kill() // It may have ended.
	}
}

// Stop ends the process, and waits for that.
func (p *Process) Stop() {
	p.stop()
	<-p.exited
}

// A connector has go-plugin hand over its connection.
type connector struct {
	goplugin.NetRPCUnsupportedPlugin
}

type link struct {
	conn *grpc.ClientConn
	gone <-chan struct{}
}

func (connector) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error {
	return errors.New("only the client's side is here")
}

func (connector) GRPCClient(alive context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return link{conn, alive.Done()}, nil
}
