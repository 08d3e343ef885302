package mock

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/pkg/errors"
)

// Accounts serves the kind "account" of a made-up vendor, with the habits that trouble a provider:
//
//   - It never returns password or token, and stores code in upper case.
//   - It also finds an account by its ID with zeros in front.
//   - It fills in items and preset.
//   - It refuses the note "refuse", and a key that has "revoked", and repeats the request in its error.
//   - It goes on showing a deleted account whose note is "lingers", with deleted set.
//
// An account's ID is its owner, if it has one. Its key is that of the last write.
func Accounts(t testing.TB) *Server {
	s := newServer(t)
	route := func(pattern string, serve func(id string, sent object) (object, error)) {
		s.handle(pattern, func(r *http.Request, sent object) (any, error) {
			sent["key"] = r.Header.Get("Key")
			if sent["note"] == "refuse" || strings.Contains(r.Header.Get("Key"), "revoked") {
				text, _ := json.Marshal(sent) // It came from JSON.
				return nil, errors.Errorf("the vendor refuses %s", text)
			}
			stored, err := serve(r.PathValue("id"), sent)
			shown := maps.Clone(stored)
			maps.DeleteFunc(shown, func(name string, _ any) bool { return name == "password" || name == "token" || name == "key" })
			return shown, err
		})
	}
	route("POST /accounts", func(_ string, sent object) (object, error) {
		sent["id"] = fmt.Sprint(cmp.Or(sent["owner"], any(s.newID(sent))))
		return s.put("account", completeAccount(sent, []any{"default"})), nil
	})
	route("GET /accounts/{id}", func(id string, _ object) (object, error) { return s.get("account", strings.TrimLeft(id, "0")) })
	route("PUT /accounts/{id}", func(id string, sent object) (object, error) {
		before, err := s.get("account", id)
		if err != nil {
			return nil, err
		}
		sent["id"] = id
		return s.put("account", completeAccount(sent, before["items"])), nil
	})
	route("DELETE /accounts/{id}", func(id string, _ object) (object, error) {
		if stored, _ := s.get("account", id); stored["note"] == "lingers" {
			return s.update("account", id, object{"deleted": true})
		}
		return object{}, s.remove("account", id)
	})
	return s
}

func completeAccount(account object, items any) object {
	if code, given := account["code"].(string); given {
		account["code"] = strings.ToUpper(code)
	}
	if account["items"] == nil {
		account["items"] = items
	}
	if account["custom"] != nil {
		account["preset"] = "custom"
	} else if account["preset"] == nil {
		account["preset"] = "basic"
	}
	return account
}
