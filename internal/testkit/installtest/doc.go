// Package installtest installs and upgrades the committed module as a user would,
// away from the checkout. Its tests add to the module cache for a while, so they
// have the build tag install, which `make test-install` sets.
package installtest
