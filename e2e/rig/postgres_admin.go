package rig

import (
	"testing"

	"github.com/pkg/errors"
)

// AllowLogicalReplication restarts the server, since it reads that setting only at its start.
func (db *Postgres) AllowLogicalReplication(t testing.TB) {
	t.Helper()
	db.Query(t, "alter system set wal_level = logical")
	db.server.Terminate(t)
	Eventually(t, func() error {
		if db.server.Running() {
			return errors.New("PostgreSQL has not stopped")
		}
		return nil
	})

	db.server.Kill()
	db.server.Start(t)
	Eventually(t, func() error { return db.Login("postgres", db.Password) })
}

// Ask is Query for a caller that must not end the test.
func (db *Postgres) Ask(sql string) (string, error) {
	return db.psql("postgres", db.Password, sql)
}
