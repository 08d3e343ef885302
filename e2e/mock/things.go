package mock

import (
	"net/http"
	"testing"

	"github.com/pkg/errors"
)

// Things serves the kind "thing" of a made-up vendor, which takes any value
// but the query "refuse".
func Things(t testing.TB) *Server {
	s := newServer(t)
	s.handle("POST /things", func(_ *http.Request, o object) (any, error) {
		if o["query"] == "refuse" {
			return nil, errors.New("refused")
		}
		o["id"] = s.newID(o)
		return s.put("thing", o), nil
	})
	s.handle("GET /things/{id}", func(r *http.Request, _ object) (any, error) { return s.get("thing", r.PathValue("id")) })
	s.handle("PUT /things/{id}", func(r *http.Request, o object) (any, error) {
		if o["query"] == "refuse" {
			return nil, errors.New("refused")
		}
		return s.update("thing", r.PathValue("id"), o)
	})
	s.handle("DELETE /things/{id}", func(r *http.Request, _ object) (any, error) { return object{}, s.remove("thing", r.PathValue("id")) })
	return s
}
