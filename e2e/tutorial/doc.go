// Package tutorial runs the commands of docs/start/tutorial.md as they are written, and then those of the new provider's CI workflow.
// What they download comes from loopback. It has the build tag packaged.
package tutorial
