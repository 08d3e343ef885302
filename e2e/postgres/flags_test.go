package postgres

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/pkg/errors"
	"google.golang.org/grpc"

	"github.com/typedref/typedref/e2e/rig"
)

// A sidecar takes a provider's change log, by Crossplane's protocol.
type sidecar struct {
	changelogs.UnimplementedChangeLogServiceServer

	socket  string
	mu      sync.Mutex
	entries []*changelogs.ChangeLogEntry
}

func startSidecar(t *testing.T) *sidecar {
	dir, err := os.MkdirTemp("", "s") // A socket's path must be short.
	rig.Must(t, err)
	s, server := &sidecar{socket: filepath.Join(dir, "changelogs.sock")}, grpc.NewServer()
	listener, err := net.Listen("unix", s.socket)
	rig.Must(t, err)
	changelogs.RegisterChangeLogServiceServer(server, s)
	go server.Serve(listener) //nolint:errcheck // The provider's entries would be missed.
	t.Cleanup(server.Stop)
	return s
}

func (s *sidecar) SendChangeLog(_ context.Context, r *changelogs.SendChangeLogRequest) (*changelogs.SendChangeLogResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, r.GetEntry())
	return &changelogs.SendChangeLogResponse{}, nil
}

// about returns a line for each entry of an object.
func (s *sidecar) about(o rig.Object) (lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.GetName() == o.Name && e.GetKind() == o.Kind && e.GetProvider() == "provider-postgresql" {
			operation := strings.TrimPrefix(e.GetOperation().String(), "OPERATION_TYPE_")
			lines = append(lines, strings.TrimSpace(fmt.Sprintln(operation, e.GetExternalName(), e.GetErrorMessage())))
		}
	}
	return lines
}

func theTemplatesFlagsWork(t *testing.T, w *world, dir string) {
	restart := func(flags ...string) {
		w.provider.Kill()
		w.install(t, dir, flags...)
	}
	log := startSidecar(t)
	restart("--enable-changelogs", "--changelogs-socket-path", log.socket, "--enable-secret-cache", "--poll-state-metric=1s")
	m := w.team(t, "flags")
	m.secret("app", "hush-flags")

	// Both writes go on in the background, so only their ends tell them apart.
	logged, refused := m.role("logged", withPassword), m.role("refused", "roles: [absent]")
	refused.WaitCondition(t, "Synced", "False", `role "absent" does not exist`)
	if got := log.about(refused); len(got) == 0 || !strings.HasPrefix(got[0], "CREATE") || !strings.Contains(got[0], "does not exist") {
		t.Errorf("a creation that failed is logged as %q", got)
	}
	logged.WaitReady(t)
	m.role("logged", withPassword+", createDatabase: true")
	logged.WaitField(t, "status.atProvider.createDatabase", "true")
	servesMetrics(t, w)

	reads := func() (count int) {
		w.provider.Reconcile(t, logged)
		seen := len(w.provider.Requests(t))
		w.provider.Reconcile(t, logged)
		for _, r := range w.provider.Requests(t)[seen:] {
			if r.Verb == "get" && r.Resource == "secrets" && r.Namespace == m.name && r.Name == "app" {
				count++
			}
		}
		return count
	}
	// Nothing is held until the watch has listed the Secrets.
	rig.Eventually(t, func() error {
		if got := reads(); got != 0 {
			return errors.Errorf("with the cache, a reconcile reads its Secret %d times", got)
		}
		return nil
	})
	restart("--enable-changelogs", "--changelogs-socket-path", log.socket, "--no-enable-secret-cache")
	if reads() == 0 {
		t.Error("without the cache, a reconcile does not read its Secret")
	}

	logged.Delete(t)
	if got := log.about(logged); !slices.Equal(got, []string{"CREATE logged", "UPDATE logged", "DELETE logged"}) {
		t.Errorf("the change log has %q", got)
	}
}

func servesMetrics(t *testing.T, w *world) {
	const call, kind = "typedref_plugin_call_duration_seconds", `{gvk="db.` + group + `/v1alpha1, Kind=Role"}`
	rig.Eventually(t, func() error {
		served := rig.Metrics(t, w.metrics)
		for _, name := range []string{
			call + `_count{call="ApplyResourceChange",result="success",type="postgresql_role"}`,
			call + `_count{call="ApplyResourceChange",result="error",type="postgresql_role"}`,
			call + `_sum{call="ReadResource",result="success",type="postgresql_role"}`,
			call + `_count{call="ConfigureProvider",result="success",type=""}`,
			"crossplane_managed_resource_exists" + kind, "crossplane_managed_resource_ready" + kind, "crossplane_managed_resource_synced" + kind,
			"crossplane_managed_resource_first_time_to_reconcile_seconds_count" + kind,
			"crossplane_managed_resource_first_time_to_readiness_seconds_count" + kind,
		} {
			if served[name] <= 0 {
				return errors.Errorf("%s is %v", name, served[name])
			}
		}
		return nil
	})
}
