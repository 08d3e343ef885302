package rig

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pkg/errors"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// WaitReady waits for Ready=True, and for Synced=True on the current spec.
func (o Object) WaitReady(t testing.TB) {
	t.Helper()
	o.Wait(t, Ready)
}

// WaitCondition waits for a condition whose message holds all the given parts.
func (o Object) WaitCondition(t testing.TB, condition, status string, parts ...string) {
	t.Helper()
	o.Wait(t, func(u *unstructured.Unstructured) error { return HasCondition(u, condition, status, parts...) })
}

// WaitWarning waits for a warning event whose message holds all the given parts.
func (o Object) WaitWarning(t testing.TB, parts ...string) {
	t.Helper()
	o.waitEvent(t, client.MatchingFields{"type": corev1.EventTypeWarning}, parts)
}

// WaitEvent does so for an event of any type that has a reason.
func (o Object) WaitEvent(t testing.TB, reason string, parts ...string) {
	t.Helper()
	o.waitEvent(t, client.MatchingFields{"reason": reason}, parts)
}

func (o Object) waitEvent(t testing.TB, about client.MatchingFields, parts []string) {
	t.Helper()
	Eventually(t, func() error {
		var seen []string
		for _, e := range o.events(t, about) {
			if containsAll(e.Message, parts) {
				return nil
			}
			seen = append(seen, e.Message)
		}
		return errors.Errorf("%s has no event with %v and %q, only %q", o, about, parts, seen)
	})
}

// Warnings returns the warning events that have a reason, or all when it is empty.
func (o Object) Warnings(t testing.TB, reason string) []corev1.Event {
	t.Helper()
	about := client.MatchingFields{"type": corev1.EventTypeWarning}
	if reason != "" {
		about["reason"] = reason
	}
	return o.events(t, about)
}

func (o Object) events(t testing.TB, about client.MatchingFields) []corev1.Event {
	t.Helper()
	about["involvedObject.uid"] = string(o.Get(t).GetUID())
	var events corev1.EventList
	Must(t, o.cluster.Client.List(t.Context(), &events, about))
	return events.Items
}

// Ready is the check behind WaitReady.
func Ready(u *unstructured.Unstructured) error {
	if err := HasCondition(u, "Ready", "True"); err != nil {
		return err
	}
	return HasCondition(u, "Synced", "True")
}

// HasCondition is the check behind WaitCondition.
func HasCondition(u *unstructured.Unstructured, condition, status string, parts ...string) error {
	var conditions []struct {
		Type, Status, Message string
		ObservedGeneration    int64
	}
	_ = json.Unmarshal([]byte(Field(u, "status.conditions")), &conditions) // None yet is not a match.
	for _, c := range conditions {
		// upjet's async in-process connectors set Synced without a generation.
		stale := (c.Type == "Synced" || c.Type == "References") && c.ObservedGeneration != 0 && c.ObservedGeneration != u.GetGeneration()
		if c.Type == condition && c.Status == status && !stale && containsAll(c.Message, parts) {
			return nil
		}
	}
	return errors.Errorf("want %s=%s with %q at generation %d", condition, status, parts, u.GetGeneration())
}

func containsAll(s string, parts []string) bool {
	for _, p := range parts {
		if !strings.Contains(s, p) {
			return false
		}
	}
	return true
}
