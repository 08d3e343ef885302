package mock

import (
	"net/http"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
)

// GitHub serves one organization, with the kinds "repository", "runner-group"
// and "ruleset". The kinds "Team" and "RepositoryRole" can only be seeded.
func GitHub(t testing.TB) *Server {
	s := newServer(t)
	s.handle("GET /api/v3/orgs/{org}", func(r *http.Request, _ object) (any, error) {
		return object{"id": 1, "login": r.PathValue("org")}, nil
	})
	s.serveRepositories()
	s.serveKind("runner-group", "/api/v3/orgs/{org}/actions/runner-groups", func(o object) error {
		return s.known("repository", o["selected_repository_ids"])
	})
	s.handle("GET /api/v3/orgs/{org}/actions/runner-groups/{id}/repositories", func(r *http.Request, _ object) (any, error) {
		group, err := s.get("runner-group", r.PathValue("id"))
		ids, _ := group["selected_repository_ids"].([]any)
		repositories := make([]object, len(ids))
		for i, id := range ids {
			repositories[i] = object{"id": id}
		}
		return object{"total_count": len(ids), "repositories": repositories}, err
	})
	s.serveKind("ruleset", "/api/v3/orgs/{org}/rulesets", s.checkRuleset)
	return s
}

func (s *Server) serveKind(kind, path string, check func(object) error) {
	s.handle("POST "+path, func(_ *http.Request, o object) (any, error) {
		if err := check(o); err != nil {
			return nil, err
		}
		o["id"] = s.newID(o)
		return s.put(kind, o), nil
	})
	s.handle("GET "+path+"/{id}", func(r *http.Request, _ object) (any, error) {
		return s.get(kind, r.PathValue("id"))
	})
	s.handle("PUT "+path+"/{id}", func(r *http.Request, o object) (any, error) {
		if err := check(o); err != nil {
			return nil, err
		}
		return s.update(kind, r.PathValue("id"), o)
	})
	s.handle("DELETE "+path+"/{id}", func(r *http.Request, _ object) (any, error) {
		return nil, s.remove(kind, r.PathValue("id"))
	})
}

func (s *Server) checkRuleset(o object) error {
	actors, _ := o["bypass_actors"].([]any)
	for _, a := range actors {
		actor, _ := a.(object)
		kind, _ := actor["actor_type"].(string)
		if err := s.known(kind, actor["actor_id"]); err != nil {
			return err
		}
	}
	ids, _ := fieldpath.Pave(o).GetValue("conditions.repository_id.repository_ids") // Optional.
	return s.known("repository", ids)
}

func (s *Server) serveRepositories() {
	s.handle("POST /api/v3/orgs/{org}/repos", func(_ *http.Request, o object) (any, error) {
		o["id"] = s.newID(o)
		return s.put("repository", o), nil
	})
	// Repositories are addressed by name.
	route := func(method, suffix string, serve func(id string, body object) (any, error)) {
		s.handle(method+" /api/v3/repos/{org}/{name}"+suffix, func(r *http.Request, body object) (any, error) {
			for id, o := range s.objects["repository"] {
				if o["name"] == r.PathValue("name") {
					return serve(id, body)
				}
			}
			return nil, errNotFound
		})
	}
	route("GET", "", func(id string, _ object) (any, error) { return s.get("repository", id) })
	route("PATCH", "", func(id string, o object) (any, error) { return s.update("repository", id, o) })
	route("DELETE", "", func(id string, _ object) (any, error) { return nil, s.remove("repository", id) })
	route("PUT", "/topics", func(_ string, o object) (any, error) { return o, nil })
	route("DELETE", "/vulnerability-alerts", func(string, object) (any, error) { return nil, nil })
}
