// Package watch wakes an object when its targets change, and holds a target's deletion
// while objects refer to it.
//
// Both learn what an object refers to by a survey, which runs its resolver on a copy that
// reads nothing. They keep that in an index beside the manager's cache (index.go).
package watch
