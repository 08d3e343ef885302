package acme

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

// NewMock returns an API that already holds some servers and a firewall.
// GET /writes lists the requests that were not reads.
func NewMock() http.Handler {
	servers := &collection[Server]{lastID: 100, setID: func(s *Server, id int64) {
		s.ID, s.RootPassword = id, fmt.Sprintf("hunter2-%d", id)
	}}
	servers.in = func(s Server, r *http.Request) bool { return s.Region == r.PathValue("region") }
	servers.items = map[int64]Server{}
	for id, s := range map[int64]Server{
		7:                {Region: "eu", Name: "Web 1"},
		12345678:         {Region: "eu", Name: "web: #2"},
		9007199254740993: {Region: "eu", Name: "Web 1"}, // A float64 rounds it to the next one.
		9007199254740992: {Region: "eu", Name: "db"},
		42:               {Region: "us", Name: "Web 3"},
	} {
		servers.setID(&s, id)
		servers.items[id] = s
	}
	firewalls := &collection[Firewall]{
		lastID: 500,
		items:  map[int64]Firewall{500: {ID: 500, Name: "legacy", ServerIDs: []int64{42}}},
		setID:  func(f *Firewall, id int64) { f.ID = id },
		in:     func(Firewall, *http.Request) bool { return true },
		valid: func(f Firewall) bool {
			return !slices.ContainsFunc(f.ServerIDs, func(id int64) bool { return servers.items[id].ID == 0 })
		},
	}

	writes := []string{}
	mux := http.NewServeMux()
	servers.serve(mux, "/regions/{region}/servers")
	firewalls.serve(mux, "/firewalls")
	mux.HandleFunc("GET /writes", func(w http.ResponseWriter, _ *http.Request) { reply(w, writes) })
	var mu sync.Mutex
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method != http.MethodGet {
			writes = append(writes, r.Method+" "+r.URL.Path)
		}
		mux.ServeHTTP(w, r)
	})
}

type collection[T any] struct {
	items  map[int64]T
	lastID int64
	setID  func(*T, int64)
	// in reports whether an item is below the request's path.
	in    func(T, *http.Request) bool
	valid func(T) bool
}

func (c *collection[T]) serve(mux *http.ServeMux, path string) {
	mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		found := []T{}
		for _, id := range slices.Sorted(maps.Keys(c.items)) {
			if c.in(c.items[id], r) {
				found = append(found, c.items[id])
			}
		}
		reply(w, found)
	})
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		c.lastID++
		c.store(w, r, c.lastID)
	})
	mux.HandleFunc(path+"/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // No item has the ID of a failure.
		switch item, ok := c.items[id]; {
		case !ok || !c.in(item, r):
			http.NotFound(w, r)
		case r.Method == http.MethodPut:
			c.store(w, r, id)
		case r.Method == http.MethodDelete:
			delete(c.items, id)
		default:
			reply(w, item)
		}
	})
}

func (c *collection[T]) store(w http.ResponseWriter, r *http.Request, id int64) {
	var item T
	if err := json.NewDecoder(r.Body).Decode(&item); err != nil || c.valid != nil && !c.valid(item) {
		http.Error(w, "the body is malformed or names an unknown server", http.StatusBadRequest)
		return
	}
	c.setID(&item, id)
	c.items[id] = item
	reply(w, item)
}

func reply[T any](w http.ResponseWriter, body T) {
	_ = json.NewEncoder(w).Encode(body) // Fails only when the client has gone.
}
