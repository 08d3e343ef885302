package mock

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

// Datadog serves the kinds "monitor", "slo" and "downtime".
func Datadog(t testing.TB) *Server {
	s := newServer(t)
	s.handle("GET /api/v1/validate", func(*http.Request, object) (any, error) { return object{"valid": true}, nil })
	s.handle("POST /api/v1/{kind}", func(r *http.Request, o object) (any, error) {
		kind := r.PathValue("kind")
		if err := s.knownMonitors(o); err != nil {
			return nil, err
		}
		id := s.newID(o)
		o["id"] = id
		if kind == "slo" {
			o["id"] = "slo" + id.String()
		}
		return envelope(r, s.put(kind, o)), nil
	})
	s.handle("GET /api/v1/{kind}/{id}", func(r *http.Request, _ object) (any, error) {
		o, err := s.get(r.PathValue("kind"), r.PathValue("id"))
		return envelope(r, o), err
	})
	s.handle("PUT /api/v1/{kind}/{id}", func(r *http.Request, fields object) (any, error) {
		if err := s.knownMonitors(fields); err != nil {
			return nil, err
		}
		kind, id := r.PathValue("kind"), r.PathValue("id")
		if old, err := s.get(kind, id); err == nil && kind == "slo" {
			// An SLO is replaced whole.
			s.put(kind, object{"id": old["id"]})
		}
		o, err := s.update(kind, id, fields)
		return envelope(r, o), err
	})
	s.handle("DELETE /api/v1/{kind}/{id}", func(r *http.Request, _ object) (any, error) {
		return object{}, s.remove(r.PathValue("kind"), r.PathValue("id"))
	})
	return s
}

// envelope wraps an SLO as Datadog does. Other kinds go bare.
func envelope(r *http.Request, o object) object {
	switch {
	case r.PathValue("kind") != "slo":
		return o
	case r.Method == http.MethodGet:
		return object{"data": o}
	}
	return object{"data": []object{o}}
}

func (s *Server) knownMonitors(o object) error {
	ids := []any{o["monitor_id"], o["monitor_ids"]}
	if query, _ := o["query"].(string); o["type"] == "composite" {
		for id := range strings.SplitSeq(query, " && ") {
			ids = append(ids, json.Number(id))
		}
	}
	return s.known("monitor", ids)
}
