// Package mock stands in for the vendors' HTTP APIs, on loopback. Terraform and
// its providers are real.
//
// A mock stores what it is sent, with numbers as their text. It refuses an ID
// that is not a JSON integer or that it does not know, and keeps a list of all
// writes, refused or not, so that a test can show what was never sent.
package mock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/pkg/errors"
)

type object = map[string]any

// A Write is a request other than a GET.
type Write struct {
	Method, Path, Body string
}

// A Server is one vendor's API.
type Server struct {
	// URL is the address to configure the Terraform provider with.
	URL string

	mux *http.ServeMux
	// pause is held while requests must wait.
	pause sync.RWMutex
	// held is locked while a creation is carried out and not answered.
	held  sync.RWMutex
	delay atomic.Int64

	mu       sync.Mutex
	objects  map[string]map[string]object // By kind and ID.
	reserved map[string]string
	lastID   int
	writes   []Write
}

func newServer(t testing.TB) *Server {
	s := &Server{mux: http.NewServeMux(), objects: map[string]map[string]object{}, reserved: map[string]string{}, lastID: 1000}
	s.handle("/", func(*http.Request, object) (any, error) { return nil, errNotFound })
	srv := httptest.NewServer(s.mux)
	t.Cleanup(srv.Close)
	s.URL = srv.URL
	return s
}

var errNotFound = errors.New("not found")

// handle serves a route under the lock. A nil answer is 204.
func (s *Server) handle(pattern string, serve func(r *http.Request, body object) (any, error)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Duration(s.delay.Load()))
		s.pause.RLock()
		defer s.pause.RUnlock()
		raw, _ := io.ReadAll(r.Body) // A cut body decodes to nothing.
		defer s.awaitRelease(r)      // The answer is in a buffer until then.
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Method != http.MethodGet {
			s.writes = append(s.writes, Write{r.Method, r.URL.Path, string(raw)})
		}
		answer, err := serve(r, parse(raw))
		w.Header().Set("Content-Type", "application/json")
		switch {
		case errors.Is(err, errNotFound):
			w.WriteHeader(http.StatusNotFound)
		case err != nil:
			w.WriteHeader(http.StatusBadRequest)
		case answer == nil:
			w.WriteHeader(http.StatusNoContent)
			return
		}
		if err != nil {
			answer = object{"message": err.Error(), "errors": []string{err.Error()}}
		}
		_ = json.NewEncoder(w).Encode(answer) // The client may have been killed.
	})
}

func parse(raw []byte) object {
	o := object{}
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	_ = d.Decode(&o) // Some requests have no body.
	return o
}

// Pause makes requests wait until resume is called.
func (s *Server) Pause() (resume func()) {
	s.pause.Lock()
	return sync.OnceFunc(s.pause.Unlock)
}

// HoldCreations keeps back the answer to each POST, which has had its effect, until release is called.
func (s *Server) HoldCreations() (release func()) {
	s.held.Lock()
	return sync.OnceFunc(s.held.Unlock)
}

func (s *Server) awaitRelease(r *http.Request) {
	if r.Method == http.MethodPost {
		s.held.RLock()
		defer s.held.RUnlock()
	}
}

// Slow makes each request take some time.
func (s *Server) Slow(delay time.Duration) {
	s.delay.Store(int64(delay))
}

// Reserve chooses the ID of the next object that is created with a name.
func (s *Server) Reserve(name string, id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reserved[name] = strconv.FormatInt(id, 10)
}

// Seed stores an object, given as JSON with its id, as if made outside Kubernetes.
func (s *Server) Seed(kind, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.put(kind, parse([]byte(text)))
}

func (s *Server) field(kind, id, path string, asSet bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := fieldpath.Pave(s.objects[kind][id]).GetValue(path)
	if err != nil {
		return ""
	}
	if list, ok := v.([]any); ok && asSet {
		v = slices.SortedFunc(slices.Values(list), func(a, b any) int {
			x, y := fmt.Sprint(a), fmt.Sprint(b)
			if _, number := a.(json.Number); number && len(x) != len(y) {
				return len(x) - len(y)
			}
			return strings.Compare(x, y)
		})
	}
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v) // It came from JSON.
	return strings.TrimSpace(b.String())
}

// Field returns the compact JSON at a path in a stored object, or "".
func (s *Server) Field(kind, id, path string) string {
	return s.field(kind, id, path, false)
}

// Object returns a stored object as JSON.
func (s *Server) Object(kind, id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	text, _ := json.Marshal(s.objects[kind][id]) // It came from JSON.
	return string(text)
}

// Set is Field for a list whose order means nothing: it sorts the list.
func (s *Server) Set(kind, id, path string) string {
	return s.field(kind, id, path, true)
}

// Named returns the IDs of the stored objects that have a name.
func (s *Server) Named(kind, name string) (ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, o := range s.objects[kind] {
		if o["name"] == name {
			ids = append(ids, id)
		}
	}
	return ids
}

// Writes returns the writes so far whose body holds the given text.
func (s *Server) Writes(containing string) []Write {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.writes), func(w Write) bool { return !strings.Contains(w.Body, containing) })
}

// newID returns the ID for an object that is being created.
func (s *Server) newID(o object) json.Number {
	name, _ := o["name"].(string)
	if id, ok := s.reserved[name]; ok {
		delete(s.reserved, name)
		return json.Number(id)
	}
	s.lastID++
	return json.Number(strconv.Itoa(s.lastID))
}

func (s *Server) put(kind string, o object) object {
	if s.objects[kind] == nil {
		s.objects[kind] = map[string]object{}
	}
	s.objects[kind][fmt.Sprint(o["id"])] = o
	return o
}

func (s *Server) get(kind, id string) (object, error) {
	if o := s.objects[kind][id]; o != nil {
		return o, nil
	}
	return nil, errNotFound
}

// update overlays a stored object with the fields that were sent.
func (s *Server) update(kind, id string, fields object) (object, error) {
	o, err := s.get(kind, id)
	if err == nil {
		delete(fields, "id")
		maps.Copy(o, fields)
	}
	return o, err
}

func (s *Server) remove(kind, id string) error {
	_, err := s.get(kind, id)
	delete(s.objects[kind], id)
	return err
}

// known refuses a value, or a list of values, that is not a stored object's ID.
func (s *Server) known(kind string, ids any) error {
	switch id := ids.(type) {
	case nil:
	case []any:
		for _, one := range id {
			if err := s.known(kind, one); err != nil {
				return err
			}
		}
	case json.Number:
		if s.objects[kind][id.String()] == nil {
			return errors.Errorf("there is no %s %s", kind, id)
		}
	default:
		return errors.Errorf("%s ID %#v is not a number", kind, id)
	}
	return nil
}
