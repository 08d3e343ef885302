package mock

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pkg/errors"
)

// Shelf serves the kind "item" of a made-up vendor, whose client chooses the IDs.
// It keeps a code in capitals, refuses the note "refuse", and does not delete an item whose lock is "on".
func Shelf(t testing.TB) *Server {
	s := newServer(t)
	s.handle("PUT /items/{id}", func(r *http.Request, o object) (any, error) {
		if o["note"] == "refuse" {
			return nil, errors.New("refused")
		}
		if code, has := o["code"].(string); has {
			o["code"] = strings.ToUpper(code)
		}
		o["id"] = r.PathValue("id")
		return s.put("item", o), nil
	})
	s.handle("GET /items/{id}", func(r *http.Request, _ object) (any, error) { return s.get("item", r.PathValue("id")) })
	s.handle("DELETE /items/{id}", func(r *http.Request, _ object) (any, error) {
		if o, _ := s.get("item", r.PathValue("id")); o["lock"] == "on" {
			return nil, errors.New("it is locked")
		}
		return object{}, s.remove("item", r.PathValue("id"))
	})
	return s
}
