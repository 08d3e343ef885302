package provider

import (
	"cmp"
	"os"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/pkg/errors"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/typedref/typedref/internal/connector/guard"
)

// changeLog returns nil unless it is asked for. It connects at its first entry, so the sidecar may start later.
func (p Provider) changeLog(o options) (*guard.ChangeLog, error) {
	if !o.changeLogs {
		return nil, nil
	}
	conn, err := grpc.NewClient("unix:"+o.changeLogsSocket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, errors.Wrap(err, "--changelogs-socket-path must be the path of a socket")
	}
	// A build has no version. The name that Crossplane gives its revision has the package's digest.
	version := managed.WithProviderVersion(cmp.Or(os.Getenv("REVISION_NAME"), p.Name))
	return &guard.ChangeLog{To: managed.NewGRPCChangeLogger(changelogs.NewChangeLogServiceClient(conn), version)}, nil
}
