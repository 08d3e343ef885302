package acme

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pkg/errors"
)

// firstID is 2^53+1. IDs go up by two, so a float64 can hold none of them.
const firstID = 9007199254740993

// A Server keeps objects in memory.
//
//	POST /networks, /servers, /firewalls   create, under a new ID
//	GET, PUT, DELETE /<collection>/<id>    PUT also creates, under that ID
//	GET, PUT, DELETE /networks/<id>/routes/<name>
//	GET /log                               the requests so far, one a line
//
// It rejects an ID that it does not know, in a body or in a path.
type Server struct {
	mu      sync.Mutex
	objects map[string]Object
	nextID  int64
	log     []string
}

// NewServer returns an API with no objects.
func NewServer() *Server {
	return &Server{objects: map[string]Object{}, nextID: firstID}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.URL.Path == "/log" {
		fmt.Fprintln(w, strings.Join(s.log, "\n"))
		return
	}
	s.log = append(s.log, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.URL.Path, body)))
	o, err := s.answer(r.Method, r.URL.Path, body)
	switch {
	case errors.Is(err, ErrNotFound):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		_ = json.NewEncoder(w).Encode(o) // The client has gone.
	}
}

func (s *Server) answer(method, key string, body []byte) (Object, error) {
	switch method {
	case http.MethodPost:
		for {
			at := fmt.Sprintf("%s/%d", key, s.nextID)
			s.nextID += 2
			if _, ok := s.objects[at]; !ok {
				return s.put(at, body)
			}
		}
	case http.MethodPut:
		return s.put(key, body)
	}
	if id, err := strconv.ParseInt(path.Base(key), 10, 64); err == nil && id <= 0 {
		return Object{}, errors.Errorf("%d is not an ID", id)
	}
	o, ok := s.objects[key]
	if !ok {
		return Object{}, ErrNotFound
	}
	if method == http.MethodDelete {
		delete(s.objects, key)
	}
	return o, nil
}

func (s *Server) put(key string, body []byte) (Object, error) {
	var o Object
	if err := json.Unmarshal(body, &o); err != nil {
		return Object{}, err
	}
	var needs []string
	if network, _, isRoute := strings.Cut(key, "/routes/"); isRoute {
		needs = append(needs, network)
	} else {
		var err error
		o.ID, err = strconv.ParseInt(path.Base(key), 10, 64)
		if err != nil {
			return Object{}, err
		}
	}
	for _, id := range o.PeerIDs {
		needs = append(needs, fmt.Sprintf("/networks/%d", id))
	}
	if o.ServerID != nil {
		needs = append(needs, fmt.Sprintf("/servers/%d", *o.ServerID))
	}
	if o.NetworkID != nil {
		network := fmt.Sprintf("/networks/%d", *o.NetworkID)
		needs = append(needs, network)
		if o.Quota == nil {
			o.Quota = s.objects[network].Quota
		}
	}
	for _, need := range needs {
		if _, ok := s.objects[need]; !ok {
			return Object{}, errors.Errorf("there is no %s", need)
		}
	}
	slices.Sort(o.PeerIDs)
	s.objects[key] = o
	return o, nil
}
