package hooks

import ujconfig "github.com/crossplane/upjet/v2/pkg/config"

// Controller applies the hooks that are on to r's rendered controller file.
func Controller(src []byte, r *ujconfig.Resource, on Set) (out []byte, warnings []string, err error) {
	return src, nil, nil
}
