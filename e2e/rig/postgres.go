package rig

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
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

// Lock keeps everyone from reading a table. It returns what waits until someone tries, and what ends it.
func (db *Postgres) Lock(t testing.TB, table string) (waitBlocked, unlock func()) {
	t.Helper()
	cmd := db.command("postgres", db.Password, "--quiet")
	in, err := cmd.StdinPipe()
	Must(t, err)
	out, err := cmd.StdoutPipe()
	Must(t, err)
	Must(t, cmd.Start())
	answers := bufio.NewScanner(out)
	ask := func(sql string) string {
		fmt.Fprintln(in, sql)
		answers.Scan()
		return answers.Text()
	}

	ask("begin; lock table " + table + "; select 1;")
	waitBlocked = func() {
		Eventually(t, func() error {
			if ask("select count(*) from pg_locks where not granted;") == "0" {
				return errors.New("nobody waits for " + table)
			}
			return nil
		})
	}
	return waitBlocked, func() { Must(t, cmp.Or(in.Close(), cmd.Wait())) }
}

func (db *Postgres) command(role, password, flag string) *exec.Cmd {
	cmd := exec.Command("psql", "--no-psqlrc", "--no-align", "--tuples-only", "--host=127.0.0.1", "--port="+strconv.Itoa(db.Port),
		"--dbname=postgres", "--username="+role, flag)
	cmd.Env = append(os.Environ(), "PGPASSWORD="+password)
	return cmd
}

func (db *Postgres) psql(role, password, sql string) (string, error) {
	out, err := db.command(role, password, "--command="+sql).CombinedOutput()
	return strings.TrimSpace(string(out)), errors.Wrapf(err, "psql: %s", out)
}
