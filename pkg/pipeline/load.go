package pipeline

import (
	"path/filepath"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/typedref/typedref/internal/project"
)

// A Project holds the arguments of Run for a repository that `typedref new` made.
type Project struct {
	Cluster, Namespaced *config.Provider
	// Option has all that typedref.yaml asks for. Other options add to it, in any order.
	Option Option
}

// Load reads typedref.yaml and config/schema.json below rootDir. configure, which
// may be nil, gets each scope's provider, to add its own resource configurators.
func Load(rootDir string, configure func(*config.Provider)) (Project, error) {
	p, err := project.OpenWith(filepath.Join(rootDir, project.SchemaFile), filepath.Join(rootDir, project.ConfigFile), configure)
	if err != nil {
		return Project{}, err
	}
	option := Option{func(s *settings) { s.AddProject(p) }}
	return Project{Cluster: p.Cluster, Namespaced: p.Namespaced, Option: option}, nil
}
