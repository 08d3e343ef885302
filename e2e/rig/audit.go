package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// A Request is one call to the API server about a resource.
type Request struct {
	// Verb is get, list, watch, create, update, patch or delete.
	Verb string
	// Resource is a plural, such as "monitors". Subresource is "status" or empty.
	Group, Resource, Subresource, Namespace, Name string
	// Code is the answer's HTTP status.
	Code int
}

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: Metadata, users: [admin]}
  - {level: Metadata, userGroups: ["system:serviceaccounts"], verbs: [watch]}
`

func (c *Cluster) auditLog() string {
	return filepath.Join(c.dir, "audit.log")
}

// Requests returns the provider's requests so far, in order, as the API
// server's audit log has them.
func (p *Provider) Requests(t testing.TB) []Request {
	t.Helper()
	return slices.Clone(p.readRequests(t))
}

// WatchesOf returns those that a service account has started so far.
func (c *Cluster) WatchesOf(t testing.TB, account string) []Request {
	t.Helper()
	requests := (&Provider{cluster: c, user: account}).readRequests(t)
	return slices.DeleteFunc(requests, func(r Request) bool { return r.Verb != "watch" })
}

// An audit is what has been read of the log.
type audit struct {
	mu       sync.Mutex
	offset   int64
	requests []Request
}

// readRequests returns a slice that is not to be changed.
func (p *Provider) readRequests(t testing.TB) []Request {
	t.Helper()
	a := &p.audit
	a.mu.Lock()
	defer a.mu.Unlock()
	f, err := os.Open(p.cluster.auditLog())
	Must(t, err)
	defer f.Close() //nolint:errcheck // Only read.
	added, err := io.ReadAll(io.NewSectionReader(f, a.offset, math.MaxInt32))
	Must(t, err)
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	a.offset += int64(len(added))

	for line := range bytes.Lines(added) {
		var e struct {
			Stage, Verb            string
			User, ImpersonatedUser struct{ Username string }
			ObjectRef              struct{ APIGroup, Resource, Subresource, Namespace, Name string }
			ResponseStatus         struct{ Code int }
		}
		if json.Unmarshal(line, &e) != nil {
			continue // Cut short by StopAPIServer.
		}
		// A watch is logged when it starts and again when it ends.
		again := e.Verb == "watch" && e.Stage != "ResponseStarted"
		if o := e.ObjectRef; cmp.Or(e.ImpersonatedUser, e.User).Username == p.user && o.Resource != "" && !again {
			a.requests = append(a.requests, Request{e.Verb, o.APIGroup, o.Resource, o.Subresource, o.Namespace, o.Name, e.ResponseStatus.Code})
		}
	}
	return a.requests
}
