package postgres

import (
	"fmt"
	"testing"

	"github.com/typedref/typedref/e2e/rig"
	"github.com/typedref/typedref/internal/testkit/released"
)

// BenchmarkIdle compares the last release's provider, which runs the CLI, with today's.
func BenchmarkIdle(b *testing.B) {
	const objects = 20
	env := append(rig.AsShipped(rig.Terraform(b)), "TERRAFORM_NATIVE_PROVIDER_PATH="+rig.Plugin(b, "postgresql"))
	for _, side := range []struct {
		name, checkout string
		rounds         int
	}{{"cli", rig.Release(b, released.Last), 2}, {"direct", rig.Path(), 50}} {
		b.Run(side.name, func(b *testing.B) {
			w := &world{Cluster: rig.Start(b), db: rig.StartPostgres(b), env: env}
			w.install(b, scaffold(b, side.checkout, "postgres-"+side.name, env), "--max-reconcile-rate=100")
			m, roles := w.team(b, "team"), make([]rig.Object, objects)
			for i := range roles {
				roles[i] = m.role(fmt.Sprint("role", i), "login: true")
			}
			for _, role := range roles {
				role.WaitReady(b)
			}
			b.ReportMetric(w.provider.IdleCost(b, roles, side.rounds).Seconds()*1000, "CPU-ms/idle")
			b.ReportMetric(0, "ns/op")
		})
	}
}
