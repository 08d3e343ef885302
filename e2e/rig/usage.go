package rig

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pkg/errors"
)

// Children returns the IDs of the processes that the program has started, and that still run.
func (p *Process) Children() []int {
	return childrenOf(p.pid)
}

func childrenOf(pid int) (children []int) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range all {
		id, _ := strconv.Atoi(filepath.Base(dir))
		if stat := statOf(id); stat != nil && stat[1] == strconv.Itoa(pid) {
			children = append(children, id)
		}
	}
	return children
}

// Runs reports whether a process has not ended. One whose parent has may be left as a zombie.
func Runs(pid int) bool {
	stat := statOf(pid)
	return stat != nil && stat[0] != "Z"
}

func familyOf(pid int) []int {
	family := []int{pid}
	for _, child := range childrenOf(pid) {
		family = append(family, familyOf(child)...)
	}
	return family
}

// statOf returns the fields after a process's name, or nil if it has ended.
func statOf(pid int) []string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return nil
	}
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

// CPU returns the time that the program has used with all its descendants, ended or not.
func (p *Process) CPU() (used time.Duration) {
	const tick, firstTime, times = 10 * time.Millisecond, 11, 4 // utime, stime, cutime and cstime
	for _, pid := range familyOf(p.pid) {
		if stat := statOf(pid); stat != nil {
			for _, field := range stat[firstTime : firstTime+times] {
				ticks, _ := strconv.Atoi(field)
				used += time.Duration(ticks) * tick
			}
		}
	}
	return used
}

var proportionalSize = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// Memory returns the bytes that the program and its descendants hold. Pages that they share count once.
func (p *Process) Memory() (bytes int) {
	for _, pid := range familyOf(p.pid) {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)) // It may have ended.
		if m := proportionalSize.FindSubmatch(text); m != nil {
			kilobytes, _ := strconv.Atoi(string(m[1]))
			bytes += kilobytes << 10
		}
	}
	return bytes
}

// IdleCost reconciles some objects that have nothing to do, a few times each, and returns the CPU time of one reconcile.
func (p *Provider) IdleCost(t testing.TB, objects []Object, rounds int) time.Duration {
	t.Helper()
	p.WaitQuiet(t)
	seen, before, reconciles := len(p.readRequests(t)), p.CPU(), 0
	for round := 1; round <= rounds; round++ {
		for _, o := range objects {
			o.requestReconcile(t)
		}
		Eventually(t, func() error {
			reconciles = 0
			for _, r := range p.readRequests(t)[seen:] {
				if r.Subresource == "status" && r.Code == http.StatusOK {
					reconciles++
				}
			}
			if reconciles < round*len(objects) {
				return errors.Errorf("only %d reconciles have ended", reconciles)
			}
			return nil
		})
	}
	return (p.CPU() - before) / time.Duration(reconciles)
}

// WaitQuiet waits until the provider has made no request, and used next to no CPU, for two seconds.
func (p *Provider) WaitQuiet(t testing.TB) {
	t.Helper()
	const span, little = 2 * time.Second, 200 * time.Millisecond
	for {
		requests, used := len(p.readRequests(t)), p.CPU()
		time.Sleep(span)
		if requests == len(p.readRequests(t)) && p.CPU()-used < little {
			return
		}
	}
}
