package hooks

import ujconfig "github.com/crossplane/upjet/v2/pkg/config"

// Terraformed applies the hooks that are on to r's rendered terraformed file.
func Terraformed(src []byte, r *ujconfig.Resource, on Set) (out []byte, warnings []string, err error) {
	return src, nil, nil
}
