package mock

import (
	"fmt"
	"net/http"
	"testing"
)

// Records serves the kind "record" of a made-up vendor, by name. It stores what a write has under "values",
// and gives each token, zone and revision that is empty or unknown the number of that write.
func Records(t testing.TB) *Server {
	s, writes := newServer(t), map[string]int{}
	write := func(r *http.Request, sent object) (any, error) {
		name := r.PathValue("name")
		writes[name]++
		values, _ := sent["values"].(object)
		fillIn(values, fmt.Sprint("write-", writes[name]))
		values["id"] = name
		return s.put("record", values), nil
	}
	s.handle("POST /records/{name}", write)
	s.handle("PUT /records/{name}", write)
	s.handle("GET /records/{name}", func(r *http.Request, _ object) (any, error) { return s.get("record", r.PathValue("name")) })
	s.handle("DELETE /records/{name}", func(r *http.Request, _ object) (any, error) {
		return object{}, s.remove("record", r.PathValue("name"))
	})
	return s
}

func fillIn(v any, chosen string) {
	list, _ := v.([]any)
	for _, element := range list {
		fillIn(element, chosen)
	}
	fields, _ := v.(object)
	for name, value := range fields {
		if (name == "token" || name == "zone" || name == "revision") && (value == "" || value == "(unknown)") {
			fields[name] = chosen
		}
		fillIn(value, chosen)
	}
}

// Drift overlays a stored object with some fields, given as JSON, as if it were edited outside Kubernetes.
func (s *Server) Drift(kind, id, fields string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.update(kind, id, parse([]byte(fields))) // One that is gone stays so.
}
