package rig

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pkg/errors"
)

// A Postgres is a PostgreSQL server on loopback, whose superuser is postgres.
type Postgres struct {
	Port     int
	Password string

	server *Process
}

// StartPostgres starts a server that asks everyone for a password, and logs each statement that changes it.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	dir := t.TempDir()
	db := &Postgres{Port: FreePorts(t, 1)[0], Password: "hush-" + rand.Text()}
	data, passwordFile := filepath.Join(dir, "data"), filepath.Join(dir, "password")
	Must(t, os.WriteFile(passwordFile, []byte(db.Password), 0o600))

	initdb := notAsRoot(Program(t, "initdb"), "--pgdata="+data, "--username=postgres", "--pwfile="+passwordFile,
		"--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync")
	if out, err := exec.CommandContext(t.Context(), initdb[0], initdb[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	server := notAsRoot(Program(t, "postgres"), "-D", data, "-F", "-h", "127.0.0.1", "-p", strconv.Itoa(db.Port), "-k", "",
		"-c", "log_statement=mod")
	db.server = startProcess(t, server[0], nil, server[1:]...)
	Eventually(t, func() error { return db.Login("postgres", db.Password) })
	return db
}

// notAsRoot gives PostgreSQL another user's ID in a container, since it does not run as root.
func notAsRoot(command ...string) []string {
	if os.Getuid() != 0 {
		return command
	}
	return append([]string{"unshare", "--user", "--map-user=1000"}, command...)
}

// Query runs SQL as the superuser, and returns the rows with | between their columns.
func (db *Postgres) Query(t testing.TB, sql string) string {
	t.Helper()
	out, err := db.psql("postgres", db.Password, sql)
	Must(t, err)
	return out
}

// Login tries a role's password.
func (db *Postgres) Login(role, password string) error {
	_, err := db.psql(role, password, "select 1")
	return err
}

// Changes counts the statements so far that could change the server.
func (db *Postgres) Changes() int {
	return strings.Count(db.server.Output(), "LOG:  statement:") + strings.Count(db.server.Output(), "LOG:  execute")
}

func (db *Postgres) psql(role, password, sql string) (string, error) {
	cmd := exec.Command("psql", "--no-psqlrc", "--no-align", "--tuples-only", "--host=127.0.0.1", "--port="+strconv.Itoa(db.Port),
		"--dbname=postgres", "--username="+role, "--command="+sql)
	cmd.Env = append(os.Environ(), "PGPASSWORD="+password)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), errors.Wrapf(err, "psql: %s", out)
}
